"""The routing tables, council presets and clusters that people write, and the names in them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from whywiki.knowledge.memory.entry_spans import EntrySpan
from whywiki.knowledge.memory.model import Perspective, RoutingRow
from whywiki.knowledge.memory.outline import SEPARATOR
from whywiki.knowledge.memory.shown_file import ShownFile
from whywiki.knowledge.topics.names import sound
from whywiki.search.analysis import fold
from whywiki.text.cues import Cue

_ANY_WORD = re.compile(r"[ァ-ヺー]{3,}|(?<![a-z])[a-z]{4,}")
_ASKED_AFTER = Cue("perspectives.asked_after")
_ASKED_BEFORE = Cue("perspectives.asked_before", "{}$")
_ASKED_CHARS = 16
_JOINED = Cue("perspectives.joining", "(?:[ ,、・/&+]|{})+")
_ARROW, _COLON = re.compile(r"\s{0,9}(?:→|⇒|[-=]>)\s*"), re.compile(r"\s{0,9}(?:[:：=—–]| - )\s*")
_BETWEEN_NAMES = Cue("perspectives.between_names", "[+＋,、，/&→×]|->|{}")
_ASIDE = re.compile(rf"[(（][^()（）]*[)）]|(?:{SEPARATOR}| [—–-] |。|\. ).*")
_BRACKETED = re.compile(r"(?:^|(?<=[、,;:：]))([^()（）、,;:：]{1,40})[(（]([^()（）]+)[)）]")
_ASKS = Cue("perspectives.question")


class _Mention(NamedTuple):
    start: int
    end: int
    name: str
    is_whole: bool


class Names:
    """Finds the perspectives that a text names."""

    def __init__(self, perspectives: Sequence[Perspective]) -> None:
        self._patterns = {p.name: _pattern(p.aliases) for p in perspectives}
        # Part of a name, or its sound in katakana, counts if it fits one perspective only.
        parts = {(part, name) for name in self._patterns for part in name.split("-")}
        self._by_part = _unambiguous(parts)
        sounds = {(sound(name.replace("-", "")), name) for name in self._patterns}
        self._by_sound = _unambiguous({(sound(part), name) for part, name in parts} | sounds)
        # A title has everyday words too, so its parts count only where a view is asked for.
        aliases = ((fold(alias), p.name) for p in perspectives for alias in p.aliases)
        words = {(word, name) for alias, name in aliases for word in _ANY_WORD.findall(alias)}
        self._by_any_part = _unambiguous(words) | self._by_part

    def within(self, text: str) -> list[str]:
        """The perspectives in a list of names, in its order."""
        mentions = self._mentions(fold(text), self._by_part)
        return list(dict.fromkeys(mention.name for mention in mentions))

    def in_question(self, text: str) -> list[str]:
        """Return the perspectives that a question names.

        A word of a question may be part of a name by chance. It counts if it is asked for a view,
        or listed with another perspective.
        """
        text = fold(text)
        lists: list[list[_Mention]] = []
        for mention in self._mentions(text, self._by_any_part):
            end = lists[-1][-1].end if lists else None
            if end and (mention.start <= end or _JOINED.fullmatch(text[end : mention.start])):
                lists[-1].append(mention)
            else:
                lists.append([mention])
        named = (mention.name for listed in lists if _is_meant(listed, text) for mention in listed)
        return list(dict.fromkeys(named))

    def _mentions(self, text: str, by_part: dict[str | None, str]) -> list[_Mention]:
        found = [
            _Mention(*match.span(), name, is_whole=True)
            for name, pattern in self._patterns.items()
            for match in pattern.finditer(text)
        ]
        taken = {place for mention in found for place in range(mention.start, mention.end)}
        for match in _ANY_WORD.finditer(text):
            word = match[0]
            name = by_part.get(word)
            if not name and not word.isascii():
                name = self._by_sound.get(sound(word))
            if name and match.start() not in taken:
                found.append(_Mention(*match.span(), name, is_whole=False))
        # Of two names that start together, the longer is meant.
        return sorted({m.start: m for m in sorted(found)}.values())


def _is_meant(listed: list[_Mention], text: str) -> bool:
    start, end = listed[0].start, listed[-1].end
    return (
        any(mention.is_whole for mention in listed)
        or len({mention.name for mention in listed}) > 1
        or bool(_ASKED_AFTER.regex.match(text, end))
        or bool(_ASKED_BEFORE.regex.search(text, max(0, start - _ASKED_CHARS), start))
    )


def _unambiguous(pairs: Collection[tuple[str | None, str]]) -> dict[str | None, str]:
    counts = Counter(key for key, _ in pairs)
    return {key: name for key, name in pairs if key and counts[key] == 1}


def _pattern(aliases: Sequence[str]) -> re.Pattern[str]:
    spellings = (re.split(r"[-_ ·・]+", fold(alias).strip()) for alias in aliases if len(alias) > 1)
    longest_first = sorted(spellings, key=len, reverse=True)
    names = "|".join("[-_ ·・]?".join(map(re.escape, words)) for words in longest_first)
    return re.compile(rf"(?<![a-z])(?:{names or '(?!)'})(?![a-z])")


def rows_of(document: ShownFile, kind: str, names: Names) -> list[RoutingRow]:
    """The rows of one kind of section. One that names no perspective is about something else."""
    rows: dict[str, RoutingRow] = {}
    for passage in document.passages:
        is_table = passage.kind == "other" and _ASKS.search(" ".join(passage.block.header))
        if ("routing" if is_table else passage.kind) != kind or "replaced" in passage.dated.stamps:
            continue
        for topic, listed in _pairs(passage, kind, names):
            listed = _ASIDE.sub("", listed) if names.within(_ASIDE.sub("", listed)) else listed
            members = names.within(listed)
            if not members and (passage.block.form == "paragraph" or is_table):
                continue
            pieces = (piece.strip(" .」") for piece in _BETWEEN_NAMES.split(_ASIDE.sub("", listed)))
            where = document.where(passage.block.start)
            row = rows.setdefault(topic, RoutingRow(topic=topic, members=[], unknown=[], **where))
            row.members += [name for name in members if name not in row.members]
            row.unknown += [piece for piece in pieces if piece and not names.within(piece)]
    return list(rows.values()) if any(row.members for row in rows.values()) else []


def _pairs(passage: EntrySpan, kind: str, names: Names) -> Iterator[tuple[str, str]]:
    """Each subject in a passage, with the text that lists its perspectives."""
    text = passage.dated.text
    cells = [cell for cell in passage.block.cells if cell and not cell.isdigit()]
    bracketed = [pair for pair in _BRACKETED.findall(text) if not names.within(pair[0])]
    if len(cells) > 1:
        listed = max([*cells[1:], cells[0]], key=lambda cell: len(names.within(cell)))
        topic = cells[1] if listed is cells[0] else cells[0]
        is_grouped = kind == "inventory" and passage.label
        yield passage.label if is_grouped else topic, listed
    elif kind == "inventory" and any(names.within(listed) for _, listed in bracketed):
        yield from ((topic.strip(), listed) for topic, listed in bracketed)
    else:
        has_colon = _COLON.search(text) and not (kind == "routing" and _ARROW.search(text))
        parts = _COLON.split(text, 1) if has_colon else _ARROW.split(text, 1)
        if len(parts) == 2 and (kind == "routing" or not names.within(parts[0])):
            is_field = kind == "council" and passage.label
            yield passage.label if is_field else parts[0].strip('「」"“”'), parts[1]
        elif passage.label:
            yield passage.label, text
