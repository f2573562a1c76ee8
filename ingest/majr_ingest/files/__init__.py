"""Brings users' files into the library."""
