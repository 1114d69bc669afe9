"""One line as a reflection. A missing or odd field costs only itself."""

import json
import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from typing import Any

from whywiki.model import record_id
from whywiki.text.cues import Cue
from whywiki.text.tags import tag_name
from whywiki.vault.dates import local_time, parse_day
from whywiki.vault.reflections.model import Metric, Reflection
from whywiki.vault.reflections.spellings import fields_of, is_no_verdict, verdict_of

_YEARS = range(1900, 3000)
_MAX_NUMBER, _MAX_NUMBER_CHARS = 1e15, 50
MAX_LINE_BYTES = 1_000_000
TEXTS = tuple(
    "task_id title status hypothesis outcome root_cause lesson next_action project author".split()
)
_MAX_FIELD_CHARS = 100  # of a time or a verdict
_MAX_EPOCH_SECONDS = 1e10  # a larger number is in milliseconds
_NOT_UTF8 = "not UTF-8; save it as UTF-8"
_IDENTITY = ("ts", "task_id", "title", "hypothesis")
_ID = re.compile(r"r-[0-9a-f]{10}(?:-\d+)?")
_SINCE_EPOCH = re.compile(r"[0-9]{9,13}(?:\.[0-9]+)?")  # seconds or milliseconds
_AMOUNT = re.compile(r"[$¥€£]?(-?\d[\d,]*(?:\.\d+)?)\s*(?:%|ms|s|usd|件|円|秒|分|人|回|日)?")
_GUESS = Cue("reflections.estimate")
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
_decode = json.JSONDecoder(strict=False).decode

Row = dict[str, Any]


def row_of(line: bytes) -> Row:
    """Parse a line, or raise a ValueError that quotes none of it: it may be private."""
    if len(line) > MAX_LINE_BYTES:
        raise ValueError(f"longer than {MAX_LINE_BYTES // 10**6} MB")
    if b"\0" in line[:4]:  # as PowerShell's `>>` writes
        raise ValueError(_NOT_UTF8)
    try:
        row = _decode(line.decode().lstrip("\ufeff"))
        if _SURROGATE_ESCAPE.search(line):  # half a pair cannot be stored or shown
            row = _decode(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(row, ensure_ascii=False)))
    except UnicodeDecodeError:
        raise ValueError(_NOT_UTF8) from None
    except json.JSONDecodeError as error:
        raise ValueError(f"not one whole JSON object (at column {error.colno})") from None
    except (RecursionError, ValueError):
        raise ValueError("nested too deeply, or holds too long a number") from None
    if not (isinstance(row, dict) and row):
        raise ValueError("not a JSON object with fields")
    return row


def when(written: object, zone: tzinfo) -> tuple[str | None, str | None]:
    """Return the day and the time that a value gives. With no offset, it is in `zone`."""
    text = str(written).strip()[:_MAX_FIELD_CHARS]
    if _SINCE_EPOCH.fullmatch(text):
        seconds = float(text)
        if seconds > _MAX_EPOCH_SECONDS:
            seconds /= 1000
        text = datetime.fromtimestamp(seconds, UTC).isoformat()
    local = ":" in text and local_time(text.replace("/", "-").replace(" UTC", "Z"), zone)
    if local and local.year in _YEARS:
        time = (local if local.tzinfo else local.replace(tzinfo=zone)).isoformat(timespec="seconds")
        return time[:10], time
    return parse_day(text, zone), None


def reflection_of(row: Row, zone: tzinfo) -> tuple[Reflection, list[str]]:
    """Return a row's reflection, unmasked, and the fields that it had to keep as text."""
    keys = fields_of(tuple(row))
    given = {field: row[key] for field, key in keys.items() if row[key] not in (None, "")}
    texts: Row = {field: text_of(given[field]) for field in TEXTS if field in given}
    identity = "\n".join([str(given.get(field, "")) for field in _IDENTITY])
    kept_id = _ID.fullmatch(str(given.get("reflection_id")))
    entry = Reflection(id=kept_id[0] if kept_id else f"r-{record_id(identity)[:10]}", **texts)
    unread = []
    if "ts" in given:
        entry.day, entry.time = when(given["ts"], zone)
        if not entry.day:
            unread.append("ts")
    word = text_of(given.get("hypothesis_verdict"))[:_MAX_FIELD_CHARS]
    if not is_no_verdict(word):
        entry.verdict = verdict_of(word)
        if not entry.verdict:
            unread.append("hypothesis_verdict")
    if "cost_usd" in given:
        cost = number_of(given["cost_usd"])
        if cost is not None and cost >= 0:
            entry.cost_usd = cost
        else:
            unread.append("cost_usd")
    if "metrics" in given:
        metrics = list(_metrics(given["metrics"], _is_marked_a_guess(row)))
        entry.metrics = tuple(filter(None, metrics))
        if not all(metrics):
            unread.append("metrics")
    entry.worry = _flag(given.get("worry"))
    entry.settles, entry.tags = _names(given.get("settles")), _names(given.get("tags"))
    if unread or len(keys) < len(row):
        read = {key for field, key in keys.items() if field not in unread}
        others = ((key, text_of(row[key])) for key in row if key not in read)
        entry.others = tuple((key, text) for key, text in others if text)
    return entry, unread


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value.strip().replace("\r\n", "\n")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value).strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def number_of(value: object) -> float | None:
    """Read a number, also one in quotes or with a unit. `about 12` is none."""
    if isinstance(value, str):
        found = _AMOUNT.fullmatch(
            unicodedata.normalize("NFKC", value[:_MAX_NUMBER_CHARS]).strip().lower()
        )
        value = found and float(found[1].replace(",", ""))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if abs(value) < _MAX_NUMBER else None  # nor NaN
    return None


def _metrics(given: object, are_guesses: bool) -> Iterator[Metric | None]:
    """`{name: 3}`, `{name: {value: 3, measured: false}}` or `[{name: …, value: 3}]`."""
    if isinstance(given, dict):
        are_guesses = are_guesses or _is_marked_a_guess(given)
        given = [
            {**(value if isinstance(value, dict) else {"value": value}), "name": name}
            for name, value in given.items()
        ]
    if not isinstance(given, list):
        yield None
        return
    for listed in given:
        item = listed if isinstance(listed, dict) else {}
        value = number_of(item.get("value"))
        if value is None or not item.get("name"):
            yield None
            continue
        remarks = [key for key, said in item.items() if said and _flag(said) is not False]
        remarks += [str(said) for key, said in item.items() if key != "name"]
        is_guess = are_guesses or _GUESS.search(" ".join(remarks))
        yield Metric(str(item["name"]), value, False if is_guess else _flag(item.get("measured")))


def _is_marked_a_guess(row: Row) -> bool:
    """Tell whether a flag beside the numbers, such as `estimated: true`, makes guesses of all."""
    marks = ((key, said) for key, said in row.items() if isinstance(said, bool))
    return any(_GUESS.search(key) if said else key == "measured" for key, said in marks)


def _flag(value: object) -> bool | None:
    return None if value is None else str(value).lower() in ("true", "yes", "1", "はい")


def _names(value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    items = value if isinstance(value, list) else re.split("[,、]", text_of(value))
    return tuple(filter(None, (tag_name(text_of(item)) for item in items)))
