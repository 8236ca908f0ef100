"""Attachments: their text, their kind and their fields."""
