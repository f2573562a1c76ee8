"""The article, its annotations, and how it is named and cited."""
