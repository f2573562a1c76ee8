"""The pages that add to the library and look after it."""
