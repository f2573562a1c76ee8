"""The formats of the index, and what differs between them."""

# The format of every new index.
FORMAT = 1
