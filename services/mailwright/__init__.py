"""The services, one package each, and the command line that wires them."""
