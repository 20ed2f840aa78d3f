"""Commands that run studies and show their results."""
