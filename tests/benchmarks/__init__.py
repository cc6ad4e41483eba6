"""Timing and accuracy runs. `python -m tests.benchmarks [NAME...]` prints them as Markdown."""
