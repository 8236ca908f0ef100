"""What is checked, in code, before the owner sees a draft."""

from mailwright_core.checks.cautions import of_any, of_facts, of_written
from mailwright_core.checks.language import other_language
from mailwright_core.checks.leftovers import tidy
from mailwright_core.checks.support import Evidence

__all__ = ["Evidence", "of_any", "of_facts", "of_written", "other_language", "tidy"]
