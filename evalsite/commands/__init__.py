"""Commands that run the installation itself."""
