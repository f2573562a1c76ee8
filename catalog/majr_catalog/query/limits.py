"""How large a query may be. Each limit is checked before anything is sent, and is stated in the manual."""

MAX_LENGTH = 300_000
# Words, quoted phrases, tags, operators and parentheses.
MAX_TOKENS = 60_000
# The tokenizer cuts a longer word in two.
MAX_WORD = 255
# Levels of groups. Term mapping and the search around the query add a few more. Elasticsearch refuses a request
# deeper than 30, and some hundreds of levels crash OpenSearch.
MAX_DEPTH = 16
# Words that need a clause of their own. One may need it in eight fields, and the embedded engine takes 65,536.
MAX_CLAUSES = 10_000
# Values that merge into lists. Both engines take 65,536 in one.
MAX_VALUES = 60_000
# Words that are looked up in the vocabulary.
MAX_UNTAGGED = 5000
# Each `and`, `or` or `not` between two words, for which the names around it are looked up.
MAX_JOINING_WORDS = 2000
MAX_WILDCARDS = 2000
# Wildcards with a short stem, each of which reads a large part of the index.
MAX_BROAD_WILDCARDS = 50
# Phrases that end in a wildcard and may fit any number of words. Further ones count against the engine's limit.
MAX_OPEN_PHRASES = 50
MAX_STARS = 4
MAX_LINES = 500
