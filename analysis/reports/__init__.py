"""Reports, as one self-contained HTML document."""
