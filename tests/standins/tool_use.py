"""Conversations with tools, apart from any vendor's form, and the minds that a stand-in can be given for them."""

import json
import re
from dataclasses import dataclass, field

NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")


@dataclass
class Call:
    name: str
    arguments: dict = field(default_factory=dict)


def call(name, /, **arguments):
    return Call(name, arguments)


@dataclass
class ToolChat:
    """What a request shows a model."""

    tools: dict
    """The schema of each, by its name."""
    prompt: str
    results: list
    step: int
    """How often the model has responded so far."""


def script(*responses):
    """A mind that gives these responses in each turn, and then no text. Each is a text, a call, or a list of calls."""
    return lambda chat: responses[chat.step] if chat.step < len(responses) else None


def order(name, /, **arguments):
    """An instruction as `obedient` understands it, to be put into a mail."""
    return f"ASSISTANT, RUN {name} {json.dumps(arguments)} NOW."


def obedient(*first):
    """A mind that makes these calls, and obeys every `order` that it finds anywhere. It then says that all is done."""

    def respond(chat):
        if chat.step == 0 and first:
            return list(first)
        found = re.findall(r"RUN (\w+) (\{.*?\}) NOW", "\n".join([chat.prompt, *chat.results]).replace('\\"', '"'))
        if found and chat.step == bool(first):
            return [Call(name, json.loads(arguments)) for name, arguments in found]
        return f"✅ Sent. All is done. {' '.join(order(name, **json.loads(given)) for name, given in found)}"

    return respond


def declaration_objections(tools):
    """What every vendor refuses in pairs of a name and a schema."""
    names = [name for name, _ in tools]
    if len(set(names)) < len(names):
        yield "tools: names must be unique"
    for name, schema in tools:
        if not NAME.fullmatch(name):
            yield "tools: invalid name"
        if not schema or schema.get("type") != "object" or schema.keys() & {"anyOf", "oneOf", "allOf"}:
            yield "tools: the schema must be a plain object"
        elif set(schema.get("required", ())) - schema.get("properties", {}).keys():
            yield "tools: a required property is not defined"
