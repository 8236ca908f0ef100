"""Measures the classifier on the held-out examples, which other writers wrote than those that it learns from."""

from mailwright.assistant.classifier import deciding
from mailwright.assistant.classifier.intents import INTENTS
from mailwright.assistant.interpretation import Conversation
from mailwright_core.chat.translator import Translator
from mailwright_core.chat.turns import Turn
from mailwright_core.languages import LANGUAGES


def measured(classifier, example):
    """Return what holds of an example. A measure that does not apply to it is left out."""
    card = {"message": "0" * 32, "card": "replied"} if example.on_card else {}
    turn = Turn("", "chat", "", example.typed.text, **card)
    got, wanted = deciding.interpret(classifier, Conversation(turn, Translator())), INTENTS[example.intent]
    found = {"right": got.meant == wanted.means, "wrong": got.meant not in (wanted.means, "unsure")}
    if example.on_card and example.intent != "words":
        found["instruction taken as words"] = any(one.name == "reply_in_words" for one in got.do)
    if example.intent == "negated":
        found["negated, and still changes"] = any(one.effect != "read" and one.name != "hold" for one in got.do)
    read = classifier.slots(example.typed, example.intent)
    marked = {name: place for name, place in example.slots if name in wanted.slots and name != "say"}
    if marked:
        found["names and folders exact"] = all(read.get(name) == place for name, place in marked.items())
    return found


def show(title, classifier, examples):
    results = [(one.language, measured(classifier, one)) for one in examples]
    groups = {code: [got for its, got in results if code in (its, "all")] for code in ("all", *LANGUAGES)}
    print(f"\n{title:28}", *(f"{name:>6}" for name in groups))
    print(f"{'examples':28}", *(f"{len(group):6}" for group in groups.values()))
    for name in dict.fromkeys(name for _, got in results for name in got):
        counted = ([got[name] for got in group if name in got] for group in groups.values())
        print(f"{name:28}", *(f"{sum(some) / max(len(some), 1):6.3f}" for some in counted))
