"""Queues, runs and resumes jobs."""
