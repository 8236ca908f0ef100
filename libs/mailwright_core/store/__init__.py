"""The state, in SQLite or PostgreSQL. One module a noun; its functions take the open transaction first."""
