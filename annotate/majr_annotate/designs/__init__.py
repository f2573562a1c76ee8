"""Predicts the study design of an article, as one of NLM's publication types, from its title and abstract."""
