"""Makes the model of relations."""
