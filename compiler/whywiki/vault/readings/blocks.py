"""The text of a record that a model may read: its speech and its commit messages.

A reading names each block by its key and digest, so how both are made is a stored format.
"""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from whywiki.model import SPOKEN, Record, Turn
from whywiki.vault.readings.own_session import LEFT_OUT
from whywiki.vault.speech.injected import without_injected
from whywiki.vault.speech.material import MATERIAL_LABELS

_BLOCK_CHARS = 3000
_DIGEST_DIGITS = 12


class ReadableBlock(NamedTuple):
    """A turn, or a piece of a long one."""

    key: str  # the turn's anchor, then `a3+1`, `a3+2` for further pieces
    turn: Turn
    text: str

    @property
    def digest(self) -> str:
        words = " ".join(self.text.split())
        return hashlib.sha256(words.encode()).hexdigest()[:_DIGEST_DIGITS]


def blocks_of(record: Record) -> list[ReadableBlock]:
    """Return the same blocks for the owner's view of a record, the published one and an export."""
    blocks = []
    for turn in record.turns:
        for number, text in enumerate(_pieces(_readable(turn))):
            key = f"{turn.anchor}+{number}" if number else turn.anchor
            if any(character.isalnum() for character in text):
                blocks.append(ReadableBlock(key, turn, text))
    return blocks


def _readable(turn: Turn) -> str:
    if turn.role not in SPOKEN:
        commits = turn.facts.commits if turn.facts else []
        return "\n".join(f"{commit.subject}\n{commit.body}" for commit in commits)
    if turn.label in MATERIAL_LABELS or turn.text == LEFT_OUT:
        return ""
    return without_injected(turn.text) if turn.role == "user" else turn.text


def _pieces(text: str) -> Iterator[str]:
    """Cut between lines, from the start, so that text added at the end changes only the last."""
    text, start = text.strip(), 0
    while len(text) - start > _BLOCK_CHARS:
        limit = start + _BLOCK_CHARS
        cuts = (text.rfind(mark, start + 1, limit) + 1 for mark in ("\n", "。", ". ", " "))
        end = next(filter(None, cuts), limit)
        yield text[start:end]
        start = end
    yield text[start:]
