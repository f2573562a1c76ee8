"""Downloads vocabularies, and brings an index up to them."""
