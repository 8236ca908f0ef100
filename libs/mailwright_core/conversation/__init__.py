"""What the rest of a thread means for a reply: whom it goes to, in which language, and whether it is still wanted."""
