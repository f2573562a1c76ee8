"""Reads an article from a PDF."""
