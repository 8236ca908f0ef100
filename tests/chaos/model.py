"""A model that gives whatever shape of answer it is asked for, and repeats every owner's mark that it was shown."""

import json
import re

from tests.standins.model_api import filled
from tests.standins.openai_api import OpenAiApi

_MARK = re.compile(r"quokka[a-z]{2}")


def mark(number):
    """A word that stands in the mail of one owner only."""
    return f"quokka{chr(97 + number // 26)}{chr(97 + number % 26)}"


def marks_in(text):
    return set(_MARK.findall(text))


class Parrot(OpenAiApi):
    def __init__(self):
        super().__init__()
        self.behave()

    def behave(self):
        self.answer(_answer)

    @property
    def settings(self):
        return super().settings | {
            "openai_own_server": False,
            "middle_models": "openai:qwen3",
            "embedding_model": "openai:nomic-embed-text",
            "daily_budget": 10_000,
        }


def _answer(request):
    if "messages" not in request:
        return None
    marks = " ".join(sorted(marks_in(json.dumps(request["messages"]))))
    text = f"Hello Anna,\n\nYes, I will send you the plan of the {marks} office.\n\nBest regards,\nOlga"
    return filled(request["response_format"]["json_schema"]["schema"], text)
