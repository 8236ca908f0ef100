"""What the services share. Only `mailwright_core.contracts` is a public API."""
