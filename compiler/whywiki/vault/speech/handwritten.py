"""Text that a user typed into a recorded note: above its frontmatter, or below a turn."""

import hashlib
import re
from collections.abc import Iterator

from whywiki.model import Turn
from whywiki.vault.frontmatter import MAX_FRONTMATTER_CHARS

# Where the recorded text of some turns ends, as `<side><number>:<length>:<hash>` for each.
ENDS_KEY = "whywiki_ends"
REMARK_LABEL = "Note"

_END = re.compile(r"(User|Assistant|Tool|System)(\d+):(\d{1,9}):([0-9a-f]+)")
_HEADING = re.compile(r"\n### (User|Assistant|Tool|System) (\d+)\b.*\n+")
_MORE_TEXT = re.compile(r"\n\s*+\S")
_REMARK_FOLLOWS = "\n\n[whywiki: the recorded turn ends here]\n"
_OWN_BLOCK = re.compile(r"(?<=\n)\ufeff?---[ \t]*\r?\n(?:(?!---)[^\n]*\n){1,200}+---")
_OWN_KEYS = re.compile(r"\n(?:whywiki_reader|record_kind_auto):")


def displaced_block(text: str) -> int:
    """Return where a recorded note's frontmatter starts if something stands above it, else 0."""
    transcript = text.find("\n## Transcript", 0, MAX_FRONTMATTER_CHARS)
    if transcript < 0:
        return 0
    position = 0
    while block := _OWN_BLOCK.search(text, position, transcript + 1):
        if "\nsession_id:" in block[0] and _OWN_KEYS.search(block[0]):
            above = text[: block.start()]
            is_quoted = above.count("```") % 2 or above.count("~~~") % 2
            return 0 if is_quoted or not above.strip("\ufeff \t\r\n") else block.start()
        position = block.start() + 1
    return 0


def end_of(heading: str, stored: str) -> str:
    """Describe where a turn's recorded text ends, so that what follows it can be told apart."""
    side, number = heading.split()[1:3]
    return f"{side}{number}:{len(stored)}:{_hash(stored)}"


def length_of(end: str) -> int:
    """Return the length of the recorded text that one entry of `ENDS_KEY` describes."""
    found = _END.fullmatch(end)
    return int(found[3]) if found else 0


def mark_remarks(body: str, ends: str) -> str:
    """Mark each place where an unedited turn ends and more text follows, for `split_remarks`."""
    wanted = {(side, n): (int(length), hashed) for side, n, length, hashed in _END.findall(ends)}
    if not wanted:
        return body
    pieces, done = [], 0
    for heading in _HEADING.finditer(body):
        length, hashed = wanted.get((heading[1], heading[2]), (0, ""))
        end = heading.end() + length
        is_followed = length and _MORE_TEXT.match(body, end)
        if is_followed and _hash(body[heading.end() : end]) == hashed:
            pieces += [body[done:end], _REMARK_FOLLOWS]
            done = end
    return "".join([*pieces, body[done:]])


def split_remarks(turns: list[Turn]) -> Iterator[Turn]:
    """Give what the user wrote below a turn a turn of its own."""
    for turn in turns:
        turn.text, _, remark = f"{turn.text}\n".partition(_REMARK_FOLLOWS)
        turn.text = turn.text.rstrip()
        yield turn
        if remark.strip():
            yield Turn("note", remark.strip("\n").rstrip(), f"{turn.anchor}.1", None, REMARK_LABEL)


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
