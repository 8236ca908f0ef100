"""What is kept from models and cards: secrets for good, personal numbers until the answer is back."""

from mailwright_core.privacy.masker import MASK_INSTRUCTION, Masker
from mailwright_core.privacy.secrets import SECRET_MARK, without_secrets

__all__ = ["MASK_INSTRUCTION", "SECRET_MARK", "Masker", "without_secrets"]
