"""The methods' names and their default limits. It imports nothing, so that `--help` stays quick."""

METHODS = ("learned", "window", "rri", "relations", "frequency")
DEFAULT_METHOD = "learned"
LIST_LENGTH = 25
# For every method but `learned`, whose model has a threshold of its own.
MAJOR_ABOVE = 500
# The most records that training holds in memory.
SAMPLE_SIZE = 50_000
