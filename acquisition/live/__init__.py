"""The live signal: its reader thread, buffer, running check and recorder."""
