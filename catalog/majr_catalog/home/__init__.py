"""A home's settings, and the files, databases and cache that majr keeps."""
