"""An article's variants as fields of its document.

`variants` has each one's name, for the facet. `variant_keys` is what `[variant]` searches. `variant_mentions` is not
indexed, and has their places.
"""

from collections.abc import Sequence

import msgspec

from majr_catalog.engine.client import Json
from majr_catalog.record.annotation import Variant
from majr_catalog.variants.names import search_keys, variant_name
from majr_catalog.vocabulary.compiled import Vocabulary


def variant_fields(variants: Sequence[Variant], vocabulary: Vocabulary) -> Json:
    return {
        "variants": sorted({variant_name(one, vocabulary) for one in variants}),
        "variant_keys": search_keys(variants),
        "variant_mentions": msgspec.to_builtins(variants),
    }


def read_variants(document: Json) -> tuple[Variant, ...]:
    return msgspec.convert(document.get("variant_mentions", ()), tuple[Variant, ...])
