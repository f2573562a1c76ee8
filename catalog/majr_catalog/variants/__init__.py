"""The spellings of sequence variants, which texts and queries share."""
