"""The tasks on which `mailwright try-model` scores a model, and their invented mailbox."""
