"""Decides how much a mail matters and whether it needs a reply."""
