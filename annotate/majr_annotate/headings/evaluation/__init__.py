"""Scores ranked headings against NLM's own, by the measures of the MEDRank paper."""
