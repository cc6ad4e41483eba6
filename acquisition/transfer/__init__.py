"""Bringing files into a workspace, and taking recordings out again."""
