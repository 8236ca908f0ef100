"""Answers a question from the cache, or finds the passages that bear on it."""
