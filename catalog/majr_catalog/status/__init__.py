"""Reports how a home and its index are doing."""
