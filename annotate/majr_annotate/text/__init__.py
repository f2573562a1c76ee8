"""Cuts an article's text into what the other stages start from."""
