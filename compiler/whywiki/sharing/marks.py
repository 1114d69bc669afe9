"""The private marks that someone put on an exported copy, which its next export must keep."""

import re
from pathlib import Path

from whywiki.errors import SkipFile
from whywiki.vault.findings import OPENING
from whywiki.vault.note import Note, read_text

_OPENING_TAG = re.compile("<private>", re.I)
_CLOSING_TAG = re.compile("</private>", re.I)
_SHORTEST_SPAN = 4  # shorter words could be part of a turn's heading or of the frontmatter


def is_private(file: Path) -> bool:
    """Whether someone took the note off the site."""
    try:
        return file.suffix == ".md" and Note(file.name, read_text(file)).is_private
    except SkipFile:
        return False


def with_marks_of(copy: Path, note: str) -> str:
    """Return `note` with the marks of its earlier `copy`. In doubt, all of it is withheld."""
    if not copy.is_file():
        return note
    old = copy.read_text("utf-8", "replace")
    spans = [_CLOSING_TAG.split(rest) for rest in _OPENING_TAG.split(old)[1:]]
    lines = {line.strip() for span in spans for line in span[0].split("\n")} - {""}
    is_doubtful = any(len(span) == 1 for span in spans)
    if is_private(copy) or is_doubtful or any(len(line) < _SHORTEST_SPAN for line in lines):
        return note.replace("---\n", "---\nprivate: true\n", 1)
    if not lines:
        return note
    # A finding whose words are hidden above it is dropped when the note is read.
    text, opening, findings = note.partition(OPENING)
    hidden = "|".join(map(re.escape, sorted(lines, key=lambda line: (-len(line), line))))
    return re.sub(hidden, r"<private>\g<0></private>", text) + opening + findings
