"""Screening: a topic's pool, its model, the next article and when to stop."""
