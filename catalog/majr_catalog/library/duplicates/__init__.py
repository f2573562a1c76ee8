"""Which records are one article: the rules, the search for candidates, and what users decide."""
