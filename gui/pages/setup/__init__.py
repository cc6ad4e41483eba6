"""The Set up page and its parts."""
