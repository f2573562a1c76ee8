"""The pages of topics and screening."""
