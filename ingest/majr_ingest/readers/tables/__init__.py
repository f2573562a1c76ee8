"""Reads articles from CSV, TSV and XLSX tables."""
