"""What only a file's raw text can tell. It holds lines and hashes, so it is safe to cache."""

import hashlib
import re

import yaml
from msgspec import Struct

from whywiki.config.yaml_limits import EventLoader
from whywiki.errors import SkipFile
from whywiki.knowledge.links import WIKILINK
from whywiki.text.code import blank_code
from whywiki.vault.frontmatter import entry_spans
from whywiki.vault.note import Note
from whywiki.vault.privacy.masking import Masker

_KEYS = ("record_kind", "date", "session_id", "same_as")
_SHORTEST_COPY = 200  # shorter notes, such as an unfilled template, are alike by chance
# JSON writes an emoji so, and Obsidian reads it. Only PyYAML's C parser does not.
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class Marks(Struct, omit_defaults=True):
    secrets: list[tuple[int, str]] = []  # each one's line and kind
    keys: dict[str, int] = {}  # the lines of some frontmatter keys
    bad_yaml: int = 0  # the line
    links: dict[str, int] = {}  # each wikilink's first line, by the digest of its target
    record_id: str = ""
    is_imported: bool = False
    body: str = ""  # its digest


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def marks_of(path: str, text: str, mask: Masker, *, is_note: bool) -> Marks:
    """Find a file's secrets, keys and links. `text` has plain newlines and no BOM."""
    marks = Marks([(s.line, s.kind) for s in mask.find_secrets(text) if not s.is_personal])
    try:
        note = Note(path, text) if is_note else None
    except SkipFile:
        note = None
    if not note:
        return marks
    block = note.block
    first_line, source = line_at(text, block.start), text[block.start : block.end]
    marks.keys = {
        key: first_line + source.count("\n", 0, start)
        for key, start, _ in entry_spans(source)
        if key in _KEYS
    }
    if (fault := _yaml_fault(source)) is not None:
        marks.bad_yaml = first_line + fault
    line, position = 1, 0
    prose = blank_code(text) if "[[" in text else ""
    for link in WIKILINK.finditer(prose):
        line, position = line + text.count("\n", position, link.start()), link.start()
        marks.links.setdefault(digest(mask(link[1])), line)
    marks.record_id = note.id
    marks.is_imported = any(key.startswith("whywiki_") for key in note.fields)
    if len(body := text[block.body :].strip()) >= _SHORTEST_COPY:
        marks.body = digest(body)
    return marks


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _yaml_fault(source: str) -> int | None:
    """The line, from 0, where the entry that other programs cannot read begins."""
    try:
        for _ in yaml.parse(_ESCAPED_SURROGATE.sub(r"\\u00", source), EventLoader):
            pass
    except yaml.MarkedYAMLError as error:
        # An open bracket or quote is noticed only further down. Its context is where it opened.
        is_open = any(word in (error.context or "") for word in ("flow", "scalar", "key"))
        mark = error.context_mark if is_open else error.problem_mark
        return min(mark.line if mark else 0, source.count("\n") - 1)
    except yaml.reader.ReaderError:
        return 0
    return None
