"""Whether a signal is fit to be judged, and which parts of it are steady."""
