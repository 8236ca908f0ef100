"""Talks with the owner, in Telegram or the terminal."""
