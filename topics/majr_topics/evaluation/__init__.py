"""Measures the models of relevance on finished reviews."""
