"""Gathers the thread and the related mail for a message."""
