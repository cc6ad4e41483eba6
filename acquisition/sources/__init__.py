"""Where live signal comes from: NI devices, replayed files and the simulated motor."""
