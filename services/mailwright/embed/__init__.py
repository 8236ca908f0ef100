"""Keeps the index in step with stored mail."""
