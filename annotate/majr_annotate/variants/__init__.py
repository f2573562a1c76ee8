"""Sequence variants in an article, each tied to its gene."""
