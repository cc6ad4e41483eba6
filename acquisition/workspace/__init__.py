"""The workspace folder: recordings, their catalogue and its journal."""
