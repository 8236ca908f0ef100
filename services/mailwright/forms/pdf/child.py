"""Reads a PDF's fields, or fills them. Its input is a line of JSON, with the values or null, and then the PDF."""

import base64
import io
import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pypdf import PdfReader, PdfWriter

_MEMORY = 1 << 30
_TICKED = "yes"
# ISO 32000-1, tables 165, 221, 226 and 228
_HIDDEN = 2 | 32
_READ_ONLY, _REQUIRED, _MULTILINE, _PASSWORD, _RADIO, _PUSH_BUTTON = (1 << bit for bit in (0, 1, 12, 13, 15, 16))


def describe(reader: PdfReader) -> dict[str, Any]:
    visible = {name for name, widget in _widgets(reader) if _is_visible(widget)}
    fields, held, concealed = [], [], []
    for name, field in (reader.get_fields() or {}).items():
        flags = int(field.get("/Ff", 0))
        if field.get("/FT") not in ("/Tx", "/Ch", "/Btn") or flags & (_READ_ONLY | _PUSH_BUTTON):
            continue
        label = " ".join(str(field.get("/TU") or field.get("/T") or name).split())[:300]
        if name not in visible:
            concealed += [] if field.get("/Kids") else [label]
            continue
        control, options = _control(field, flags), _options(field)
        value = next((shown for shown, code in options.items() if code == field.get("/V")), "")
        if control == "checkbox":
            value, options = value and _TICKED, {}
        elif not options and isinstance(field.get("/V"), str):
            value = field["/V"]
        fields.append(
            {
                "name": name,
                "control": control,
                "label": label,
                "required": bool(flags & _REQUIRED),
                "options": [*options],
            }
        )
        held.append(value)
    title = " ".join(str((reader.metadata and reader.metadata.title) or "").split())[:200]
    heading = " ".join(reader.pages[0].extract_text().splitlines()[:3])[:200]
    return {"title": title, "heading": heading, "fields": fields, "held": held, "concealed": concealed}


def fill(reader: PdfReader, values: dict[str, str]) -> dict[str, str]:
    fields, coded = reader.get_fields() or {}, {}
    for name, value in values.items():
        options = _options(fields[name])
        if _control(fields[name], int(fields[name].get("/Ff", 0))) == "checkbox":
            options = {_TICKED: next(iter(options.values()), "/Yes")}
        coded[name] = options.get(value, "/Off" if fields[name]["/FT"] == "/Btn" else value)
    writer, filled = PdfWriter(clone_from=reader), io.BytesIO()
    # A form's own font may have no more than Western letters. For others, the viewer is asked to find one.
    foreign = any(ord(letter) > 0xFF for value in values.values() for letter in value)
    writer.update_page_form_field_values(None, coded, auto_regenerate=foreign)
    form: Any = writer.root_object["/AcroForm"]
    form.pop("/XFA", None)  # Acrobat would show that version, without the values.
    writer.write(filled)
    return {"pdf": base64.b64encode(filled.getvalue()).decode()}


def _control(field: Any, flags: int) -> str:
    if field["/FT"] == "/Btn":
        return "radio" if flags & _RADIO else "checkbox"
    if field["/FT"] == "/Ch":
        return "select"
    return "password" if flags & _PASSWORD else "textarea" if flags & _MULTILINE else "text"


def _options(field: Any) -> dict[str, str]:
    """What is stored, by what is shown."""
    if field["/FT"] == "/Btn":
        return {state[1:]: state for state in field.get("/_States_", ()) if state != "/Off"}
    pairs = (one if isinstance(one, list) else (one, one) for one in field.get("/Opt", ()))
    return {str(shown): str(code) for code, shown in pairs if str(shown).strip()}


def _widgets(reader: PdfReader) -> Iterator[tuple[str, Any]]:
    for page in reader.pages:
        for widget in (one.get_object() for one in page.annotations or ()):
            names: list[str] = []
            node = widget
            while node is not None and len(names) < 50:
                names.append(node.get("/T"))
                node = node["/Parent"] if "/Parent" in node else None  # noqa: SIM401  # `get` leaves it a reference.
            yield ".".join(filter(None, reversed(names))), widget


def _is_visible(widget: Any) -> bool:
    left, bottom, right, top = widget["/Rect"] if "/Rect" in widget else (0, 0, 0, 0)  # noqa: SIM401
    large = min(abs(right - left), abs(top - bottom)) > 3
    return bool(large and max(left, right) > 0 and max(bottom, top) > 0 and not int(widget.get("/F", 0)) & _HIDDEN)


if __name__ == "__main__":
    with suppress(ValueError):  # macOS takes no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    wanted = json.loads(sys.stdin.buffer.readline())
    document = PdfReader(io.BytesIO(sys.stdin.buffer.read()))
    json.dump(describe(document) if wanted is None else fill(document, wanted), sys.stdout)
