"""What `majr enrich` reports."""

from dataclasses import dataclass, field

from majr_ingest.enrich.checks import listed
from majr_ingest.enrich.fields import Enrichment


@dataclass(frozen=True)
class Sample:
    """The fields that a dry run would write to one document."""

    index: str
    id: str
    fields: Enrichment


@dataclass(frozen=True)
class EnrichReport:
    """The counts of an enrichment. Each document that was `read` is in one of the next five.

    `gone` were deleted meanwhile, or no longer match. In a dry run, `enriched` are those that would be. `problems`
    names the first 1,000 that `failed`.
    """

    read: int
    enriched: int
    unchanged: int
    no_text: int
    gone: int
    failed: int
    problems: list[str]
    warnings: list[str]
    sample: list[Sample] = field(default_factory=list)

    def summary(self, is_dry: bool = False) -> str:
        others = {"Up to date": self.unchanged, "With no text": self.no_text}
        return _summary(self, "To enrich" if is_dry else "Enriched", self.enriched, others)


@dataclass(frozen=True)
class RemovalReport:
    """The counts of a removal, as in `EnrichReport`. `unchanged` had none of majr's fields.

    `mapping_stays_in` names the indexes whose mapping still has the `key`.
    """

    read: int
    removed: int
    unchanged: int
    gone: int
    failed: int
    problems: list[str]
    warnings: list[str]
    key: str
    mapping_stays_in: list[str]

    def summary(self, is_dry: bool = False) -> str:
        others = {"With none of them": self.unchanged}
        counts = _summary(self, f"majr's fields {'to remove' if is_dry else 'removed'} from", self.removed, others)
        if not self.mapping_stays_in:
            return counts
        return (
            f"{counts} The mapping of {self.key!r} stays in {listed(self.mapping_stays_in)}, since an engine cannot "
            "drop a field from a mapping."
        )


def _summary(report: EnrichReport | RemovalReport, action: str, written: int, skipped: dict[str, int]) -> str:
    others = skipped | {"Gone meanwhile": report.gone, "Failed": report.failed}
    counts = "".join(f" {words}: {count:,}." for words, count in others.items() if count)
    return f"Documents read: {report.read:,}. {action}: {written:,}.{counts}"
