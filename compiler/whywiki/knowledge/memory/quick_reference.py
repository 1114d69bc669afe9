"""A perspective in about 500 tokens: compiled from its text, or written by someone and checked."""

import re
from collections.abc import Mapping
from itertools import zip_longest

from whywiki.knowledge.memory.dimensions import part_called
from whywiki.knowledge.memory.entry_spans import text_of
from whywiki.knowledge.memory.model import Dimension, Perspective, Point, WrittenReference
from whywiki.knowledge.memory.outline import SEPARATOR, OutlineHeading, plain
from whywiki.knowledge.memory.shown_file import ShownFile
from whywiki.knowledge.memory.stamps import DATE, days_in
from whywiki.text.cues import Cue
from whywiki.text.sentences import split_sentences
from whywiki.text.tokens import count_tokens

TOKENS = 500
_FRAME_TOKENS = 60  # for the title, the labels and the source
_LINE_TOKENS, _LINE_CHARS = 55, 440
_BULLET_TOKENS = 2
_MOST = {"lens": 6, "rules": 5, "phrases": 3, "avoid": 3, "limits": 3}
_READ_CHARS = 1000
_AVOID = Cue("perspectives.avoid", r"^\W*{}")
_VERSION = Cue("perspectives.version", r"(?:\bv|{}\W{1,4}v?)(\d+(?:\.\d+)+)")
_FINGERPRINT = re.compile(r"\bfingerprint:? ([0-9a-f]{8})\b")
_UPDATED = Cue("perspectives.updated", r"(?:{}|{version}|\bv\d).{0,16}?" + f"({DATE})")


def summary_of(
    document: ShownFile, dimensions: Mapping[str, Dimension], purposes: list[str]
) -> dict[str, list[str]]:
    """Choose the lines of a quick reference, by part.

    The parts take turns, so that each has its first lines before any has its last.
    """
    parts = {
        "lens": dimensions.get("models"),
        "rules": dimensions.get("heuristics"),
        "phrases": dimensions.get("expression"),
        "avoid": part_called(_AVOID, document),
        "limits": dimensions.get("boundaries"),
    }
    offered = []
    for key, part in parts.items():
        points = part.points[: _MOST[key]] if part else []
        offered.append([(key, _line(point, key == "lens")) for point in points])
    turns = [line for turn in zip_longest(*offered) for line in turn if line]
    summary: dict[str, list[str]] = {key: [] for key in parts}
    left = TOKENS - _FRAME_TOKENS
    for key, line in sorted(turns, key=lambda line: line[0] != "lens"):
        if (cost := count_tokens(line) + _BULLET_TOKENS) <= left:
            summary[key].append(line)
            left -= cost
    described = [_line(Point(purpose, "", False, False), True) for purpose in purposes[:1]]
    summary["lens"] = [" / ".join(summary["lens"])] if summary["lens"] else described
    return {key: lines for key, lines in summary.items() if lines}


def _line(point: Point, is_name_enough: bool) -> str:
    name = first_sentence(point.name)
    line = name if is_name_enough or not point.gist else f"{name}: {first_sentence(point.gist)}"
    whole = line = line[:_LINE_CHARS]
    while count_tokens(line) > _LINE_TOKENS:
        line = line[:-2]
    return line if line == whole else f"{line}…"


def first_sentence(text: str) -> str:
    """Return the first sentence of an entry's first line or cell."""
    first_part = text[:_READ_CHARS].partition(SEPARATOR)[0]
    return next(iter(split_sentences(first_part)), text)


def version_in(text: str) -> str | None:
    return found[1] if (found := _VERSION.search(text)) else None


def updated_in(text: str) -> str | None:
    return max(days_in(" ".join(_UPDATED.findall(text))), default=None)


def written_reference(
    document: ShownFile, heading: OutlineHeading, full: Perspective, updated: str | None
) -> WrittenReference:
    """Read someone's quick reference, and judge by fingerprint, version or date if it is stale.

    `updated` is the day of the file that holds it.
    """
    parts = [heading, *heading.walk()]
    texts = {part.start: part.title for part in parts[1:]}
    texts |= {b.start: text_of(b, document.lines) for part in parts for b in part.blocks}
    lines = [texts[start] for start in sorted(texts)]
    text = plain(document.lines[heading.start : heading.end])
    reference = WrittenReference(lines=lines, state="unknown", **document.where(heading.start))
    version = version_in(text)
    updated = updated_in(text) or updated
    if pasted := _FINGERPRINT.search(text):
        reference.had, reference.has = pasted[1], full.fingerprint
        reference.state = "fresh" if pasted[1] == full.fingerprint else "fingerprint"
    elif version and full.version and _release(version) < _release(full.version):
        reference.state, reference.had, reference.has = "version", version, full.version
    elif updated and full.date:
        reference.had, reference.has = updated, full.date
        reference.state = "date" if updated < full.date else "fresh"
    elif version and full.version:
        reference.state = "fresh"
    return reference


def _release(version: str) -> list[int]:
    return [int(n[:9]) for n in re.findall(r"\d+", re.sub(r"(?:\.0)+$", "", version[:99]))]
