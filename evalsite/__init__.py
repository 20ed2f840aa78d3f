"""The ground floor: settings, accounts, jobs, and reading and writing tables."""
