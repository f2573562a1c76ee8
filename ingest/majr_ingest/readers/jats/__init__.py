"""Reads an article from JATS, the XML of PubMed Central."""
