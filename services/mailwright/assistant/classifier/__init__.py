"""Understands the owner with no language model: a trained classifier picks the intent, and code reads the rest."""
