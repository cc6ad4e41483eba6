"""The envelope paper: statistics of the Hilbert envelope, and six classifiers."""
