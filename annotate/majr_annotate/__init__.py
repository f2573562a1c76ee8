"""The methods that find entities, rank headings and score relevance. They read no articles and write no index."""
