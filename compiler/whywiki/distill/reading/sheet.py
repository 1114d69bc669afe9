"""The sessions of one packet as numbered lines: what the model sees, and what it cites."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record, Turn
from whywiki.text.sentences import split_sentences
from whywiki.vault.readings.blocks import ReadableBlock, blocks_of

_SPEAKERS = {"user": "PERSON", "assistant": "AGENT", "note": "NOTE"}
_MAX_LABEL_CHARS = 30
_LINE = re.compile(r".+")
# Commit messages and notes are wrapped in the middle of a sentence.
_WRAPPED_LINE = re.compile(r"```.*|.+(?:(?<=[a-z,])\n {0,2}[a-z].*)*")
_ANSWER_OR_LINE = re.compile(r"> .*(?:\n.+)*+(?:\n\n(?!> ).+)?|.+")  # with the question it answers
_SAYS_NOTHING = re.compile(r"```\w*|Co-Authored-By: .*", re.I)
_BULLET = re.compile(r"\A[-*+•] +")


class SessionLine(NamedTuple):
    number: int
    text: str  # an exact part of its block
    turn: Turn
    episode: int  # its number in the packet, or 0 outside any


class NumberedSession(NamedTuple):
    number: int
    record: Record
    blocks: list[ReadableBlock]
    lines: dict[int, SessionLine]
    episodes: dict[int, Episode]
    text: str


class SessionSheet:
    """The sessions of a packet. Lines and episodes are numbered through all of them."""

    def __init__(self) -> None:
        self.sessions: list[NumberedSession] = []
        self._line_count = self._episode_count = 0

    @property
    def text(self) -> str:
        return "\n\n".join(session.text for session in self.sessions)

    @property
    def digest(self) -> str:
        """A hash that changes with any word of the sessions, and any number given to them."""
        return hashlib.sha256(self.text.encode()).hexdigest()

    def add(self, record: Record, keys: Sequence[str], episodes: Sequence[Episode]) -> None:
        """Add the blocks of a record that have these keys."""
        wanted = set(keys)
        blocks = [block for block in blocks_of(record) if block.key in wanted]
        session = NumberedSession(len(self.sessions) + 1, record, blocks, {}, {}, "")
        episode_of = _episodes_by_turn(record, episodes)
        rows = [f"# Session {session.number}{_about(record, blocks)}"]
        episode, number, speaker = None, 0, ""
        for block in blocks:
            previous, episode = episode, episode_of[block.turn.anchor]
            if episode and episode is not previous:
                self._episode_count += 1
                number = self._episode_count
                session.episodes[number] = episode
                rows.append(f"## Episode {number}")
                speaker = ""
            if speaker != _speaker(block.turn) or block.turn.role == "tool":
                speaker = _speaker(block.turn)
                rows.append(f"{speaker}:")
            for text in _lines_of(block):
                self._line_count += 1
                line = SessionLine(self._line_count, text, block.turn, number if episode else 0)
                session.lines[line.number] = line
                rows.append(f"{line.number} {' '.join(text.split())}")
        self.sessions.append(session._replace(text="\n".join(rows)))


def _about(record: Record, blocks: Sequence[ReadableBlock]) -> str:
    facts = [record.date]
    if record.kind == "agent_work":
        facts.append("dispatched work, in which PERSON is a program or another agent")
    if blocks and blocks[0].key != blocks_of(record)[0].key:
        facts.append("continued")
    return "".join(f", {fact}" for fact in facts if fact)


def _episodes_by_turn(record: Record, episodes: Sequence[Episode]) -> dict[str, Episode | None]:
    starts = {episode.first: episode for episode in episodes}
    found: dict[str, Episode | None] = {}
    current = None
    for turn in record.turns:
        found[turn.anchor] = current = starts.get(turn.anchor, current)
    return found


def _speaker(turn: Turn) -> str:
    if turn.role not in _SPEAKERS:
        return "COMMIT"
    label = " ".join((turn.label or "").split())[:_MAX_LABEL_CHARS]
    return f"{_SPEAKERS[turn.role]} ({label})" if label else _SPEAKERS[turn.role]


def _lines_of(block: ReadableBlock) -> Iterator[str]:
    """Yield a sentence at a time. A table's row, a heading and a dialog's line stay whole."""
    turn = block.turn
    if turn.label == "Answer":
        pattern = _ANSWER_OR_LINE
    else:
        pattern = _LINE if turn.role in ("user", "assistant") else _WRAPPED_LINE
    for written in pattern.findall(block.text):
        line = _BULLET.sub("", written.strip())
        if _SAYS_NOTHING.fullmatch(line):
            continue
        is_whole = line.startswith(("|", "#")) or turn.label in ("Question", "Answer")
        pieces = [line] if is_whole else split_sentences(line)
        yield from (piece for piece in pieces if any(map(str.isalnum, piece)))
