"""The commands under `majr topic`."""
