"""How relevant an article is to a topic."""
