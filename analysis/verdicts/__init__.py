"""Diagnosing a signal, watching a motor, and the verdicts that are kept."""
