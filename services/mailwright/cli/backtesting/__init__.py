"""Drafts replies to mail that the owner has answered, and measures them against the real ones."""
