"""What a note that is no record may still withhold: it could hold its session's private mark."""

import re
from contextlib import suppress
from pathlib import Path

from whywiki.errors import SkipFile
from whywiki.model import Skip, record_id

_HEAD_BYTES = 1_000_000
_JAPANESE_ENCODINGS = ("cp932", "euc-jp", "utf-16")  # a mark may be in Japanese
# The reasons for which the bytes are there, and those for which nothing of the note can be seen.
_MISREAD = ("not UTF-8", "larger than", "frontmatter longer")
_UNSEEN = ("unreadable", "not downloaded")
_NAME = re.compile(r"(?i)(.*/)?\.?([^/]+?)(\.md|\.markdown)(?:\.icloud)?")
_ID_IN_NAME = re.compile(r"_(?:([0-9a-f]{12})|([0-9a-f]{8})(?:_\d+)?)\Z")
_ID_FIELD = re.compile(r"""(?m)^(?:raw_)?session_id:[ \t]*["']?([^\s"']+)""")


def withheld_by(vault: Path, skip: Skip) -> list[str]:
    """The ids of the records that a broken note keeps out. In doubt, its session stays out."""
    name = _NAME.fullmatch(skip.path)
    if not name or not skip.reason.startswith(_MISREAD + _UNSEEN):
        return []
    ids = [record_id("".join(name.groups("")))]  # a note with no session is known by its path
    if skip.reason.startswith(_MISREAD):
        with suppress(OSError), (vault / skip.path).open("rb") as file:
            data = file.read(_HEAD_BYTES)
            # Ids are ASCII, which every encoding keeps, UTF-16 with zeros between.
            head = data.replace(b"\0", b"").decode(errors="ignore")
            readings = [head, *(data.decode(name, "ignore") for name in _JAPANESE_ENCODINGS)]
            if not any(map(_may_hide, readings)):
                return []
            return [*ids, *map(record_id, _ID_FIELD.findall(head)[:1])]
    ids.append(record_id(name[2]))
    if found := _ID_IN_NAME.search(name[2]):  # a record's id, or the start of a session's
        ids.append(found[1] or record_id(found[2]))
    return ids


def _may_hide(head: str) -> bool:
    from whywiki.vault.note import Note

    try:
        note = Note("", head)
        return note.is_private or bool(note.hidden)
    except SkipFile as skip:
        return skip.broken or bool(skip.withheld_id)
