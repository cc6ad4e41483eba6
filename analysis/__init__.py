"""Features, methods, evaluation, diagnosis and reports."""
