"""Tables and curves as plain data, for the window, the command line and reports."""
