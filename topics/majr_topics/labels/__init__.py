"""Reviewers' labels, and the decisions that they add up to."""
