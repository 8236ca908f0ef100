"""The requests that Anthropic's Messages API refuses with a 400."""

import base64

from tests.standins.model_api import schema_nodes
from tests.standins.tool_use import declaration_objections

MODELS = {
    "claude-haiku-4-5",
    "claude-haiku-5-5",
    "claude-sonnet-5-5",
    "claude-sonnet-5-6",
    "claude-opus-5-5",
    "claude-opus-5-6",
}

FIELDS = {
    "model",
    "max_tokens",
    "messages",
    "system",
    "output_config",
    "thinking",
    "metadata",
    "stop_sequences",
    "stream",
    "tools",
    "tool_choice",
}
TOOL_FIELDS = {"name", "description", "input_schema", "strict"}
THINKING = {"type": "thinking", "thinking": "", "signature": "c2lnbmVk"}
EFFORTS = {"low", "medium", "high", "xhigh", "max"}
KEYWORDS = {
    *("type", "properties", "required", "additionalProperties", "items", "minItems", "enum", "const", "format"),
    *("anyOf", "allOf", "$ref", "$defs", "title", "description", "default"),
}


def objections(request):
    """Sampling settings count as unknown fields."""
    yield from (f"{name}: not permitted" for name in request.keys() - FIELDS)
    if not isinstance(request.get("max_tokens"), int) or request["max_tokens"] < 1:
        yield "max_tokens: a positive integer is required"
    if request.get("stream"):
        yield "stream: the stand-in does not stream"
    if "budget_tokens" in request.get("thinking", {}):
        yield "thinking.budget_tokens: not supported"
    yield from _about_messages(request.get("messages"))
    yield from _about_output(request.get("output_config", {}), request.get("model"))
    yield from _about_tools(request)
    yield from _about_tool_turns(request.get("messages") or [])


def _about_tools(request):
    tools = request.get("tools", [])
    if tools and "format" in request.get("output_config", {}):
        yield "tools: Mailwright must offer none to a model that judges or writes"
    if request.get("tool_choice", {}).get("type", "auto") not in ("auto", "none"):
        yield "tool_choice: cannot be forced while the model thinks"
    yield from (f"tools.{name}: not permitted" for tool in tools for name in tool.keys() - TOOL_FIELDS)
    yield from declaration_objections([(tool["name"], tool.get("input_schema")) for tool in tools])
    if strict := {tool["name"]: tool["input_schema"] for tool in tools if tool.get("strict")}:
        together = {"type": "object", "properties": strict, "required": list(strict), "additionalProperties": False}
        yield from _about_output({"format": {"type": "json_schema", "schema": together}}, request["model"])


def _about_tool_turns(messages):
    called = []
    for message in messages:
        blocks = message["content"] if isinstance(message["content"], list) else []
        answered = [one["tool_use_id"] for one in blocks if one["type"] == "tool_result"]
        if sorted(answered) != sorted(called) or any(one["type"] != "tool_result" for one in blocks[: len(called)]):
            yield "messages: each tool_use needs its tool_result at the start of the next message"
        called = [one["id"] for one in blocks if one["type"] == "tool_use"]
        if called and blocks[0] != THINKING:
            yield "messages: the thinking before a tool_use must come back unchanged"


def _about_messages(messages):
    if not messages:
        yield "messages: at least one is required"
    elif messages[-1]["role"] != "user":
        yield "messages: prefill is not supported"
    elif any(not str(message["content"] or "").strip() for message in messages):
        yield "messages: content must not be empty"
    else:
        blocks = (block for message in messages if isinstance(message["content"], list) for block in message["content"])
        yield from (objection for block in blocks if block["type"] == "image" for objection in _about_image(block))


def _about_image(block):
    source = block["source"]
    if source["type"] != "base64" or len(source["data"]) > 5 * 2**20:
        yield "image: at most 5 MB of base64"
    elif (source["media_type"], base64.b64decode(source["data"])[:2]) != ("image/jpeg", b"\xff\xd8"):
        yield "image: does not match its media type"


def _about_output(config, model):
    yield from (f"output_config.{name}: not permitted" for name in config.keys() - {"effort", "format"})
    if "effort" in config and (config["effort"] not in EFFORTS or model == "claude-haiku-4-5"):
        yield "output_config.effort: not supported"
    if "format" not in config:
        return
    if config["format"].get("type") != "json_schema":
        yield "output_config.format.type: must be json_schema"
        return
    schema = config["format"]["schema"]
    nodes = list(schema_nodes(schema))
    for node in nodes:
        yield from (f"schema: {keyword} is not supported" for keyword in node.keys() - KEYWORDS)
        if node.get("minItems", 0) > 1:
            yield "schema: minItems above 1 is not supported"
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            yield "schema: additionalProperties must be false"
    if sum(len(node.get("properties", {}).keys() - set(node.get("required", ()))) for node in nodes) > 24:
        yield "schema: more than 24 optional fields"
    if sum("anyOf" in node or isinstance(node.get("type"), list) for node in nodes) > 16:
        yield "schema: more than 16 union-typed fields"
    definitions = schema.get("$defs", {})
    if any(_recurs(name, definitions, ()) for name in definitions):
        yield "schema: recursion is not supported"


def _recurs(name, definitions, path):
    referred = (node["$ref"].rpartition("/")[2] for node in schema_nodes(definitions[name]) if "$ref" in node)
    return name in path or any(_recurs(other, definitions, (*path, name)) for other in referred)
