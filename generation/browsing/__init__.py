"""Looking through the assertions of a system: by subject, rank, word, frequency or join."""
