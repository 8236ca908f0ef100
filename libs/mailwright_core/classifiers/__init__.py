"""The small trained models of which the judge of mail and the assistant's classifier are made."""
