"""Reads articles from BioC, in XML or JSON."""
