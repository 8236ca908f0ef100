"""Answers a question from the passages that were found for it."""
