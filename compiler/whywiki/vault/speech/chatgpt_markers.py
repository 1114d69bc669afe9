"""The markers in ChatGPT's replies, which its app draws as names, links and citations."""

import json
import re
from collections.abc import Mapping
from typing import Any

from whywiki.vault.speech.inline import web_link

_MARKER = re.compile(
    r"\ue200(?P<kind>\w+)(?:\ue202(?P<fields>[^\ue200\ue201]*))?\ue201"
    r"|【[\d:]+†[^【】]*】|:contentReference\[oaicite:\d+\]\{index=\d+\}|[\ue203\ue204]"
)
_SIGNS = ("†", "\ue200", "\ue203", "\ue204", "[oaicite:")
_FIELD_SEPARATOR = "\ue202"
# These point into a tool's results, as `turn0search2` and `L4-L9` do, and are never shown.
_POINTER = re.compile(r"turn\d+[a-z_]+\d+|L\d+(?:-L?\d+)?")
_WORDLESS_KINDS = ("cite", "filecite", "memcite", "i", "image_group")


def without_markers(text: str, shown: Mapping[str, str] | None = None) -> str:
    """Replace each marker with what `shown` has for it, or else with the words that it wraps."""
    if not any(sign in text for sign in _SIGNS):
        return text
    known = shown or {}
    return _MARKER.sub(lambda marker: known.get(marker[0]) or _words(marker), text)


def _words(marker: re.Match[str]) -> str:
    if not marker["fields"] or marker["kind"] in _WORDLESS_KINDS:
        return ""
    if marker["fields"].lstrip().startswith(("{", '["', '[ "')):
        return _words_in_data(marker["fields"].partition(_FIELD_SEPARATOR)[0])
    fields = [f for f in marker["fields"].split(_FIELD_SEPARATOR) if not _POINTER.fullmatch(f)]
    address = next((field for field in fields if field.startswith(("http://", "https://"))), None)
    return web_link(next((field for field in fields if field != address), ""), address)


def _words_in_data(written: str) -> str:
    try:
        data = json.loads(written, strict=False)
    except (ValueError, RecursionError):
        return ""
    if isinstance(data, list):
        return _name(data)
    if isinstance(products := data.get("selections"), list):
        return ", ".join(filter(None, map(_name, products)))
    for widget, settings in data.items():
        if widget.startswith("math") and isinstance(settings, dict) and settings.get("content"):
            return f"$${settings['content']}$$"
    return ""


def _name(entity: Any) -> str:
    """An entity is a list: its category or id, its name, and sometimes a description."""
    return str(entity[1]) if isinstance(entity, list) and len(entity) > 1 else ""
