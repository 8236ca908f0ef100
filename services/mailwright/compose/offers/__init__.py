"""Finds, with no model, the passages of the owner's mail that answer a sender's questions."""
