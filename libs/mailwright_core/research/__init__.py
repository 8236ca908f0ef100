"""What is found out about a mail's sender and links, with the web or without."""
