"""Looks up a sender on the web, and reads a link at the owner's tap."""
