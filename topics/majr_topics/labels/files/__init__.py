"""Imports and exports files of labels."""
