"""The owner's chat with the bot."""
