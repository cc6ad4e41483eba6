"""Physical indicators, written once for features, findings, plots and reports."""
