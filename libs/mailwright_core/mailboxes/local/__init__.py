"""A mailbox that is a folder on this machine: Inbox/ and Sent/ hold .eml files, and "sending" writes to Sent/."""
