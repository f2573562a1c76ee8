"""The pages that search and show articles."""
