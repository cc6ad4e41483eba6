"""Readers for the files that a lab already has."""
