"""What people say about candidates: studies, sampling, dealing and reports."""
