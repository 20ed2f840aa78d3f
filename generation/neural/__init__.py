"""Everything that needs torch and transformers. No Django, so that it runs on any GPU machine."""
