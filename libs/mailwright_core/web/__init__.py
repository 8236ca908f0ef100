"""The web, at addresses that the sender of a mail chose."""
