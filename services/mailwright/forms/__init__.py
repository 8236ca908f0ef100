"""Reads, prepares and submits forms."""
