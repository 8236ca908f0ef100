"""Asks again, when a question of the owner's has gone unanswered."""
