"""Sources, the live stream, recording, the workspace and file readers."""
