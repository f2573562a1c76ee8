"""What the readers of full text agree on about a body's sections."""

import re

# Between a section's title and its subsection's, in a label.
SUBSECTION = " › "

# A long review has 300,000 characters, and a guideline or a thesis a million.
MAX_BODY = 5_000_000
TOO_LONG = f"its text is longer than the limit of {MAX_BODY:,} characters for one article"

_END_MATTER = re.compile(
    r"""(?:\d+\.?\ )?
    (?: acknowledge?ments? | funding(?:\ (?:information|sources?|statement))? | financial\ (?:support|disclosures?)
      | (?:credit\ )?author(?:s|ship)?['’]?s?\ (?:contributions?|details|information|affiliations)(?:\ statement)?
      | (?:declarations?\ of\ )?(?:competing|conflicts?\ of|conflicting)\ interests?(?:\ statement)?
      | declarations? | disclosures?(?:\ statement)? | publisher['’]s\ note | pre-publication\ history
      | copyright | citation
    )[:.]?""",
    re.IGNORECASE | re.VERBOSE,
)


def is_end_matter(title: str) -> bool:
    """Tell whether a section is about the authors. It would make a cancer of each grant from a cancer society."""
    return _END_MATTER.fullmatch(title) is not None
