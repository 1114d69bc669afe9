"""What a note says of other notes and of reflections, any of which may be withheld."""

import posixpath
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import field

from whywiki.model import SPOKEN, Record, Turn
from whywiki.text.code import blank_code
from whywiki.vault.privacy.printed import MARKDOWN_EXTENSION, call_of, output_start, without_gutter

_NAME_END = re.compile(r"(\w{0,4})\W*")  # matched against a name written backwards
_NAME_REACH = 60
_WEB = ("http:", "https:")
_MAX_LINKS_COMBINED = 5
_WIKILINK = re.compile(r"(!?)\[\[([^\[\]|\n]+?)(?:\\?\|([^\[\]\n]*))?\]\]")
_LINK = re.compile(r"(!?)\[([^\[\]\n]*)\]\(((?:[^()\n]|\([^()\n]*\))++)\)")
# The same links again. A pattern that opens with plain characters is many times as fast.
_WIKILINK_TARGET = re.compile(r"\[\[([^\[\]|\n]++)(?=[|\]])")
_LINK_TARGET = re.compile(r"\]\((?!https?:)((?:[^()\n]|\([^()\n]*\))++)\)")
_DEFINITION = re.compile(r"^ {0,3}\[[^\[\]\n^]+\]: +(\S[^\n]*)", re.M)
_OBSIDIAN_ADDRESS = re.compile(r"obsidian://[^ ]*?[?&](?:file|path)=([^&]*)")
_REFLECTION_ID = re.compile(r"r-(?<![\w-]r-)[0-9a-f]{10}\b")
_GIT = re.compile(r"\bgit (?:add|commit|mv|rm|status)\b")
_READS_THE_WIKI = re.compile(r"whywiki(?:__|\s)")


class TiedRecord(Record, kw_only=True):
    """A record as it is loaded, with what the catalog needs to withhold around it."""

    # the keys of the notes that it may name
    names: list[int] = field(default_factory=list)
    # the ids of the reflections that it wrote
    reflections: list[str] = field(default_factory=list)
    # those of them that it wrote within a private span
    hidden_reflections: list[str] = field(default_factory=list)
    # of a day of reflections: its entries, and the sessions that they name
    owners: list[str] = field(default_factory=list)
    has_spans: bool = False
    is_abridged: bool = False  # the owner's view holds more of it


def name_key(name: str) -> int:
    """Hash the last letters of a note's name. It gives no name away, so it may be cached."""
    end = _NAME_END.match(_folded(name[-_NAME_REACH:])[::-1])
    return zlib.crc32(end[1].encode()) if end else 0


def name_keys(text: str) -> set[int]:
    """The keys of all notes that the text may link to or name, and of some that it does not."""
    ends = {found.start() for found in MARKDOWN_EXTENSION.finditer(text)}
    names = {text[max(0, end - _NAME_REACH) : end] for end in ends}
    names.update(map(_note_of, _WIKILINK_TARGET.findall(text) + _LINK_TARGET.findall(text)))
    return {name_key(unquote(name)) for name in names}


def reflections_written(turns: Iterable[Turn]) -> list[str]:
    """The ids that tools printed, other than in answer to a query of the wiki."""
    found = []
    for turn in turns:
        if turn.role in SPOKEN or not _REFLECTION_ID.search(turn.text):
            continue
        call = f"{turn.label} {call_of(turn)}"
        if re.search(r"reflect\b", call) or not _READS_THE_WIKI.search(call):
            found += reflection_ids(turn.text[output_start(turn) :])
    return found


def reflection_ids(text: str) -> list[str]:
    """Every reflection's id in the text."""
    return _REFLECTION_ID.findall(text)


class _Cut(NamedTuple):
    """Where a link stands, and what is left of it if its note is withheld."""

    start: int
    end: int
    label: str
    target: str


def _cuts_in(text: str) -> Iterator[_Cut]:
    prose = blank_code(text)
    for link in _WIKILINK.finditer(prose):
        is_embed, target, label = link.groups()
        if is_embed or label is not None:
            left = "" if is_embed or not label else text[slice(*link.span(3))]
            yield _Cut(*link.span(), left, target)
    for link in _LINK.finditer(prose):
        yield _Cut(*link.span(), "" if link[1] else text[slice(*link.span(2))], link[3])
    for definition in _DEFINITION.finditer(prose):
        yield _Cut(*definition.span(), "", definition[1])


def _with_cuts(text: str, cuts: Iterable[_Cut]) -> str:
    pieces, position = [], 0
    for start, end, label, _ in sorted(cuts):
        if start >= position:
            pieces += [text[position:start], label]
            position = end
    return "".join(pieces) + text[position:]


def in_every_view(words: str) -> Iterator[str]:
    """Yield some words as written, then as they read when any of their links are withheld."""
    cuts = [c for c in _cuts_in(words) if not c.target.startswith(_WEB)] if "[" in words else []
    few = len(cuts) <= _MAX_LINKS_COMBINED
    for count in range(len(cuts) + 1) if few else (0, 1, len(cuts)):
        yield from (_with_cuts(words, chosen) for chosen in combinations(cuts, count))


class WithheldNames:
    """The paths of withheld notes, and of the shown notes that a name could mean instead."""

    def __init__(self, withheld: Sequence[str], shown: Sequence[str]) -> None:
        self._withheld, self._shown = _endings(withheld), _endings(shown)
        self._paths = [_folded(path) for path in withheld]

    def unlinked(self, text: str) -> str:
        """Leave the label of each link to a withheld note, and nothing of an embed.

        A link with no label shows the name as its words, so those stay as they were written.
        """
        if not self._withheld:
            return text
        return _with_cuts(text, [cut for cut in _cuts_in(text) if self._is_withheld(cut.target)])

    def cut_from_calls(self, turns: Iterable[Turn]) -> list[str]:
        """Leave only the tool's name of each call on a withheld note. Return the note's words."""
        words = []
        for turn in turns:
            if turn.role != "tool" or not self._are_given_to(turn):
                continue
            if not _GIT.search(call_of(turn)):  # it prints its own words, not the note's
                lines = without_gutter(turn.text).split("\n")
                words.append(
                    "\n".join(line for line in lines if not MARKDOWN_EXTENSION.search(line))
                )
            turn.text = turn.label or "tool"
        return words

    def _are_given_to(self, turn: Turn) -> bool:
        """By its path in the vault, or by its name alone."""
        call = _folded(call_of(turn)).replace("\\ ", " ").replace("\\", "/")
        for path in self._paths:
            name = posixpath.basename(path)
            given = rf"(?<![\w.-]){re.escape(path)}|(?<![\w./-])(?:\./)?{re.escape(name)}"
            if name in call and re.search(given, call):
                return True
        return False

    def _is_withheld(self, target: str) -> bool:
        name = re.sub(r"\A(?:\.{0,2}/)+", "", _folded(unquote(_note_of(target))))
        return name in self._withheld and name not in self._shown


def without_extension(path: str) -> str:
    """A note's path as a link writes it."""
    return re.sub(r"(?i)\.(?:md|markdown)\Z", "", path)


def _note_of(target: str) -> str:
    if address := _OBSIDIAN_ADDRESS.search(target):
        target = address[1]
    path = target.partition(' "')[0].partition("#")[0]
    return without_extension(path.strip(" <>\\"))


def _endings(paths: Iterable[str]) -> set[str]:
    return {ending for path in paths for ending in _endings_of(_folded(without_extension(path)))}


def _endings_of(path: str) -> Iterator[str]:
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
