"""Reads the rows of CSV, TSV and XLSX files."""
