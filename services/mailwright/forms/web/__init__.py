"""Forms on the web."""
