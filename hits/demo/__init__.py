"""The whole path on bundled examples. The example files are model-written."""
