"""Where vectors are kept: Qdrant Edge in a child process, or a Qdrant server."""
