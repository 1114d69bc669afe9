"""Pictures from sessions, as a note holds them.

A note embeds each one in Obsidian's way, where its message had it. Once the note is read, the text
has `[image]` there and the turn lists the files, so that no title or quotation holds a file's name.
"""

import hashlib
import re
from collections.abc import Sequence

PICTURES_FOLDER = "AI-Logs/pictures"
PLACE = "[image]"
MAX_PICTURE_BYTES = 25_000_000

_EMBED = re.compile(r"!\[\[(picture-[0-9a-f]{16}\.(?:png|jpg|gif|webp))(?:\|\d+(?:x\d+)?)?\]\]")
# By its first bytes, since a log's word for a type is no proof. None of these can hold script.
_FORMATS = {
    "png": re.compile(rb"\x89PNG\r\n"),
    "jpg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.S),
}


def picture_name(data: bytes) -> str | None:
    """Name a picture's file after its content. Return None for what is no picture."""
    for suffix, start in _FORMATS.items():
        if start.match(data) and len(data) <= MAX_PICTURE_BYTES:
            return f"picture-{hashlib.sha256(data).hexdigest()[:16]}.{suffix}"
    return None


def with_embeds(text: str, names: Sequence[str]) -> str:
    """Put an embed of each picture in the next place for one."""
    for name in names:
        text = text.replace(PLACE, f"![[{name}]]", 1)
    return text


def without_embeds(text: str) -> tuple[str, list[str]]:
    """Undo `with_embeds`: return the text and the pictures' names."""
    if "![[picture-" not in text:
        return text, []
    return _EMBED.sub(PLACE, text), _EMBED.findall(text)
