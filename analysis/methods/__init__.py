"""The diagnosis methods."""
