"""Where candidates come from: systems, imports, language models and wording."""
