"""Counts and adds up over all the mail that fits a question, by code."""
