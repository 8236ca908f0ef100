"""Sends approved replies and files them."""
