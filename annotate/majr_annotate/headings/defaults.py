"""The methods' names, inputs and default limits. It imports nothing, so that `--help` stays quick."""

METHODS = ("learned", "window", "rri", "relations", "frequency")
DEFAULT_METHOD = "learned"
LIST_LENGTH = 25
# For every method but `learned`, whose model has a threshold of its own.
MAJOR_ABOVE = 500
# The most records that training holds in memory.
SAMPLE_SIZE = 50_000


def stages_read(method: str, has_file: bool = True) -> tuple[str, ...]:
    """Return the annotation stages whose results a method reads. `has_file` says that it has a model or a table."""
    if method == "learned":
        return ("mentions",)
    return ("mentions", "relations") if method == "relations" and not has_file else ()
