"""Measuring a text, and shortening it to fit a title."""

import re

from whywiki.text.cues import Cue

TITLE_WIDTH = 100
_MIN_CLAUSE_WIDTH = 28
_MAX_ITEM_WORDS = 4
_MAX_WORD_CHARS = 15  # a cut moves back this far to reach a space
_BRACKETED = re.compile(r"`[^`]+`|「[^「」]*」|（[^（）]*）|\([^()]*\)")
_LAST_STOP = re.compile(r"(?<![./ ])\.{1,3}$")  # not that of `git add .` or `./...`
_ASIDE = re.compile(r"(?: |(?<![!-~]))\([^()]+\)|（[^（）]*）")
_FOLDERS = re.compile(r"(?<![!-~])(?![!-~]*\*)(?:[!-.0-~]*/){2,}(?=[!-.0-~])")  # not a glob's
_POLITE_ENDING = Cue("clauses.polite_ending", flags=0)
_CLAUSE_END = Cue("clauses.end", "{}|; | [—–-] |。", flags=0)
_CLAUSE_START = Cue("clauses.start", flags=0)


def width(text: str) -> int:
    """Measure a text in letters. A Japanese character says about as much as two."""
    if text.isascii():
        return len(text)
    return (len(text) + len(text.encode())) // 2


def shortened(text: str, limit: int) -> str:
    """Cut a text after `limit` characters, and show that it was cut."""
    return text if len(text) <= limit else f"{text[:limit]}…"


def blank_brackets(text: str) -> str:
    """Replace code and what stands in brackets with underscores, so that no cut falls there."""
    return _BRACKETED.sub(lambda found: "_" * len(found[0]), text)


def fitted(text: str, room: int = TITLE_WIDTH) -> str:
    """Shorten a text to `room`: drop its asides, then whole clauses, and only then cut it off."""
    text = _LAST_STOP.sub("", text.rstrip("。:：、, "))
    for needless in (_ASIDE, _POLITE_ENDING, _FOLDERS):
        if width(text) > room:
            text = needless.sub("", text).strip()
    if width(text) <= room:
        return text
    blanked = blank_brackets(text)
    ends = [end for end in _CLAUSE_END.regex.finditer(blanked) if not _is_in_list(end)]
    heads = [text[: end.start()].rstrip(",") for end in ends]
    tails = [text[start.end() :] for start in _CLAUSE_START.regex.finditer(blanked)]
    for part in [*reversed(heads), *tails]:
        if _MIN_CLAUSE_WIDTH <= width(part) <= room:
            return part
    return _clipped(text, room)


def _is_in_list(end: re.Match[str]) -> bool:
    """Tell whether a clause's end is only the last comma of a list.

    The comma in "red, green, and blue" ends no clause, and a cut there would drop an item.
    """
    _, comma, item = end.string[: end.start()].rpartition(", ")
    return end[0].startswith(",") and bool(comma) and len(item.split()) <= _MAX_ITEM_WORDS


def _clipped(text: str, room: int) -> str:
    text = text[:room]
    while width(text) >= room:
        text = text[:-1]
    if " " in text[-_MAX_WORD_CHARS:]:
        text = text.rpartition(" ")[0]
    return text.rstrip("、,（( ") + "…"
