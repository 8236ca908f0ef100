"""Works out what the owner means by what they type or say, and does it."""
