"""Weighted MeSH headings for an article, from its text alone."""
