"""What the bot and the forms service both know about forms."""
