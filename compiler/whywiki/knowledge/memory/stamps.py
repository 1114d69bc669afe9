"""The dates on an entry: when it was written, and the stamps that later edits left."""

import re
from datetime import UTC
from typing import NamedTuple

from whywiki.text import lexicon
from whywiki.text.cues import Cue
from whywiki.text.words import is_written_in_japanese
from whywiki.vault.dates import MONTHS, parse_day

_MONTH = rf"\b(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?"
DATE = (
    r"(?<!\d)(?:\d{4} ?[-/.年－／] ?\d\d? ?[-/.月－／] ?\d\d?(?!\d)日?"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d? {_MONTH},? \d{{4}})"
)
_ACTS = {
    act: Cue(f"memory.{act}") for act in ("added", "reviewed", "replaced", "archived", "distilled")
}
_ACT = "({added}|{reviewed}|{replaced}|{archived}|{distilled})"
_STAMP = Cue(
    "memory.added",
    rf"(?:[(（]|(?<=[,;、] )|(?<=、))(?:(?:last |最終)?{_ACT}(?: on|日)?[:：]? ?({DATE})"
    rf"|({DATE}) ?に?{_ACT})(?: from [^()]{{1,200}}|、[^（）]{{1,200}}より)?[)）]",
)
_DATE = re.compile(DATE, re.I)
_DEADLINE = Cue("memory.before_deadline", "{}" + f"{DATE}|{DATE}" + "{after_deadline}")
_LABEL = re.compile(
    rf"^[\[(（【]?{DATE}[\])）】]?\s*(?:[:：—–]|- |(?=\s)|$)|[(（]{DATE}[)）]$", re.I
)
_STRUCK = re.compile(rf"(?:{DATE}\W{{1,3}})?~~(?:(?!~~).)+~~(?=$| ·|:)", re.I)


class Dated(NamedTuple):
    text: str  # without the stamps, or a date that only labels it
    date: str | None
    stamps: dict[str, str]


def days_in(text: str) -> list[str]:
    return list(filter(None, (parse_day(found, UTC) for found in _DATE.findall(text))))


def read_dates(text: str) -> Dated:
    stamps: dict[str, str] = {}

    def take(found: re.Match[str]) -> str:
        act = next(act for act, cue in _ACTS.items() if cue.fullmatch(found[1] or found[4]))
        day = parse_day(found[2] or found[3], UTC)
        # "Never call v1 (retired 2026-03-01)" is in force.
        if not day or (act == "replaced" and not text.endswith(("~~", "~~ "), 0, found.start())):
            return found[0]
        stamps[act] = max(day, stamps.get(act, ""))
        return "" if found[0][0] in "(（" else found[0]

    words = " ".join(_STAMP.regex.sub(take, text).split())
    replaced = stamps.pop("replaced", "")
    if (struck := _STRUCK.match(words)) and (replaced or struck.end() == len(words)):
        words, stamps["replaced"] = words.replace("~~", "", 2), replaced
    date = next(iter(days_in(_DEADLINE.sub("", words))), None)
    words = _LABEL.sub("", words, count=1).strip() if date else words
    return Dated(words, date or stamps.get("added"), stamps)


def stamp(act: str, day: str, beside: str, source: str = "") -> str:
    """Write a stamp such as `(added 2026-04-08)`, in the language of the text `beside` it."""
    if is_written_in_japanese(beside):
        word = lexicon.entries("memory", "ja")[act][0]
        return f"（{day} {word}、{source} より）" if source else f"（{day} {word}）"
    return f" ({act} {day} from {source})" if source else f" ({act} {day})"
