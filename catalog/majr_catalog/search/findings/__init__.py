"""What the articles of a search report: their findings, counted, with the sentences that say them."""
