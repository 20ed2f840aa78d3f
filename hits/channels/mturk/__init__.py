"""Amazon Mechanical Turk, and whatever speaks its protocol or reads its files."""
