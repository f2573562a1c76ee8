"""MeSH's check tags: the headings that say who was studied."""

# Species, sex and age. NLM adds these to most records, so among the headings they would crowd out the subjects.
CHECK_TAGS = (
    *("D006801", "D000818", "D008297", "D005260", "D011247", "D051379", "D051381", "D007231", "D007223"),
    *("D002675", "D002648", "D000293", "D055815", "D000328", "D008875", "D000368", "D000369"),
)
