"""A stretch of an article's text, and what it can mean."""

import msgspec

from majr_annotate.entities.contexts import Context
from majr_annotate.entities.genes import Genes
from majr_annotate.entities.symbols import Trust
from majr_catalog.record.annotation import Kind


class Sense(msgspec.Struct, frozen=True, gc=False):
    """What some words can mean.

    `genes` has the candidates of each species, best first. `concept` is the meaning if none of them fits. With neither,
    the words are known to be something other than an entity. In an article that does not fit its `context`, the sense
    is `otherwise`, or none. One that `is_own` comes from the user's own table. One that `is_class` is a class of
    drugs.
    """

    kind: Kind | None = None
    concept: str = ""
    genes: Genes = {}
    trust: Trust = Trust.SURE
    context: Context | None = None
    otherwise: "Sense | None" = None
    is_own: bool = False
    is_class: bool = False


Span = tuple[int, int]
SpanSenses = dict[Span, Sense]

NO_ENTITY = Sense()
