"""The small values that every format holds: text, blocks, times and counts."""

import hashlib
import json
import re
from datetime import UTC, datetime
from typing import Any

from whywiki.sources.pictures import place_of

_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CONTROL_BYTES = bytes(code for code in range(0x20) if code not in b"\t\n")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def tidy(text: str) -> str:
    """Make text safe for a UTF-8 Markdown file."""
    if not _is_tidy(text):
        text = _SURROGATE.sub("\ufffd", _TERMINAL_CODE.sub("", text))
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\n").rstrip()


def _is_tidy(text: str) -> bool:
    try:
        data = text.encode()
    except UnicodeEncodeError:
        return False
    return len(data.translate(None, _CONTROL_BYTES)) == len(data)


def digest(*parts: object) -> str:
    joined = "\0".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(joined, digest_size=7).hexdigest()


def seconds(time: object) -> float | None:
    """Read ISO 8601, or seconds or milliseconds since the epoch."""
    if isinstance(time, str) and "-" in time:
        try:
            moment = datetime.fromisoformat(time)
        except ValueError:
            return None
        time = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    number = amount(time)
    return None if not 0 < number < 1e13 else number / 1000 if number > 1e10 else number


def blocks(content: Any) -> list[dict[str, Any]]:
    """Content is a string, a block, or a list of either, in every format."""
    found = []
    for item in content if isinstance(content, list) else [content]:
        if isinstance(item, dict):
            found.append(item)
        elif isinstance(item, str):
            found.append({"type": "text", "text": item})
    return found


def texts(content: Any) -> list[str]:
    """The words of each block, with a placeholder for a picture or a file."""
    if isinstance(content, str):
        return [content]
    found = []
    for block in blocks(content):
        kind = str(block.get("type") or block.get("content_type"))
        if isinstance(block.get("text"), str) and not block.get("thought"):
            found.append(block["text"])
        elif "image" in kind.lower():
            found.append(place_of(block))
        elif kind == "document" or "inlineData" in block:
            found.append("[file]")
    return found


def text_of(content: Any) -> str:
    return "\n\n".join(texts(content))


def total(usage: Any, *keys: str) -> int:
    return int(sum(map(amount, map(usage.get, keys)))) if isinstance(usage, dict) else 0


def amount(value: Any) -> float:
    """A count or a cost. What is no number counts as nothing."""
    try:
        return number if 0 <= (number := float(value or 0)) < 1e15 else 0
    except (TypeError, ValueError, OverflowError):
        return 0


def arguments_text(arguments: object) -> str:
    if not isinstance(arguments, dict):
        return _plain(arguments or "")
    return "\n".join(f"{name}: {_plain(value)}" for name, value in arguments.items())


def _plain(value: object) -> str:
    return value if isinstance(value, str) else _as_json(value)


def dig(value: Any, *keys: object) -> Any:
    """Follow keys through nested objects. Give None where one is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def decoded(value: Any) -> Any:
    """Read a string that holds a JSON object, as a tool's arguments and output often do."""
    try:
        return json.loads(value) if isinstance(value, str) and value.startswith("{") else value
    except ValueError:
        return value
