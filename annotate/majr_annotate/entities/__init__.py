"""Genes, proteins, compounds, organisms and diseases, found in text and linked to identifiers."""
