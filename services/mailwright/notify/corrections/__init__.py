"""What the owner types to correct the assistant."""
