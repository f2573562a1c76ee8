"""The index of articles: its documents, its aliases, and how it compares with the library."""
