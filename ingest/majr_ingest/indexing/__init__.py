"""Brings the library's articles into an index."""
