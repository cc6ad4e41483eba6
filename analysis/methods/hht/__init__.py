"""The HHT paper: mode decomposition, feature selection, swarm weights and a small network."""
