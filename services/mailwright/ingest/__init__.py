"""Follows mailboxes; parses, threads and stores mail."""
