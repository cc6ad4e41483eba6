"""From a dataset to a scored, stored model."""
