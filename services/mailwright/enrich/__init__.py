"""Reads attachments, and researches on the web."""
