"""What a file's name says about whether it is an architecture decision record."""

import re
from pathlib import PurePosixPath

from whywiki.text.cues import Cue

_NUMBERED = re.compile(r"(?:adr[-_ ]?)?(\d{1,5})[-_ ](?!\d\d?[-_]\d)", re.I)
_DATED = re.compile(r"(?:adr[-_ ]?)?\d{4}[-_.]?\d\d[-_.]?\d\d(?:[-_T]?\d{4,6})?[-_ ]+(?=\S)", re.I)
_TEMPLATE = Cue("adr.template")
# Words that name no subject. "0007-email-template" is a decision about a template.
_NO_SUBJECT = Cue("adr.no_subject", r"{}|[\W\d_]")


def number_of(path: str) -> str | None:
    """Return what "ADR-7" calls the file `0007-….md`."""
    found = _NUMBERED.match(PurePosixPath(path).name)
    return str(int(found[1])) if found else None


def is_dated(path: str) -> bool:
    """Tell a name such as `20260105-use-nats.md`."""
    return bool(_DATED.match(PurePosixPath(path).stem))


def is_instruction(path: str) -> bool:
    """Tell an index or a template, which explains how to write a decision down."""
    name = PurePosixPath(path).stem.lower()
    if not _TEMPLATE.search(name):
        return name in ("readme", "index")
    return number_of(path) == "0" or not _NO_SUBJECT.sub("", _TEMPLATE.sub("", name))


def readable_title(title: str, path: str) -> str:
    """A note with no heading is titled by its file. Make "Use redis" of `001-use-redis`."""
    prefix = _DATED.match(title) or _NUMBERED.match(title)
    if not prefix or title != PurePosixPath(path).stem:
        return title
    words = re.sub("[-_]+", " ", title[prefix.end() :]).strip()
    return words[:1].upper() + words[1:] or title
