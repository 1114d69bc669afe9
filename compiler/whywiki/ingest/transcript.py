"""The turns of one of our own notes, changed without touching what the user wrote."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, tzinfo

from whywiki.model import Turn
from whywiki.sources.session import Message
from whywiki.sources.values import seconds
from whywiki.vault.turns import DETAIL_SEPARATOR
from whywiki.vault.write import heading, stored_text

_SECTION_START = re.compile(r"(?<=\n)(?=### (?:User|Assistant|Tool|System) \d+\b)")
_HEADING = re.compile(rf"### (\w+) (\d+)(?:{DETAIL_SEPARATOR}(\d\S+))?.*\n?")
_FENCE_LINES = re.compile(r"\A`{3,}text\n|\n`{3,}\Z")

_Slot = tuple[str, float | None]  # a role and a time


class Transcript:
    """`head` is all that stands above the first turn. Each section is a heading and its text."""

    def __init__(self, text: str, zone: tzinfo) -> None:
        self.head, *self._sections = _SECTION_START.split(text)
        self._zone = zone
        self._newline = "\r\n" if self.head.partition("\n")[0].endswith("\r") else "\n"
        self._numbers: Counter[str] = Counter()
        self._unclaimed: dict[_Slot, list[tuple[int, str]]] = {}
        for place, section in enumerate(self._sections):
            if found := _HEADING.match(section):
                role, text = found[1].lower(), section[found.end() :].replace("\r\n", "\n")
                self._numbers[role] = max(self._numbers[role], int(found[2]))
                slot = role, seconds(found[3])
                self._unclaimed.setdefault(slot, []).append((place, text.strip("\n")))

    def encode(self) -> bytes:
        return b"".join(piece.encode() for piece in (self.head, *self._sections))

    def add(self, messages: Sequence[Message], known: set[str]) -> int:
        """Add the messages whose keys are not `known`, and return how many that changed."""
        missing = [m for m in messages if self._claim(m) is None and m.key not in known]
        for message in missing:
            turn = self._turn(message)
            text = stored_text(turn).replace("\n", self._newline)
            gap = self._newline * 2
            if (place := self._claim(message, grown=True)) is not None:
                self._sections[place] = self._sections[place].splitlines()[0] + gap + text + gap
                continue
            last = self._sections[-1] if self._sections else self.head
            if not last.endswith("\n"):
                self._sections.append(gap)
            self._numbers[turn.role] += 1
            self._sections.append(heading(turn, self._numbers[turn.role]) + gap + text + gap)
        return len(missing)

    def remove(self, messages: Sequence[Message]) -> None:
        """Remove the first unedited copy of each message, whatever time it bears."""
        wanted = Counter((str(m.role), stored_text(self._turn(m))) for m in messages)
        held = [(*at, role) for (role, _), texts in self._unclaimed.items() for at in texts]
        for place, text, role in sorted(held):
            if wanted[role, text] > 0:
                wanted[role, text] -= 1
                self._sections[place] = ""

    def _claim(self, message: Message, *, grown: bool = False) -> int | None:
        """Find the section that holds the message, or its beginning: a call with no result yet."""
        slot = message.role, message.time and int(message.time)
        if not (candidates := self._unclaimed.get(slot)):
            return None
        text = stored_text(self._turn(message))
        for number, (place, held) in enumerate(candidates):
            if held == text or (grown and _bare(text).startswith(_bare(held) + "\n")):
                del candidates[number]
                return place
        return None

    def _turn(self, message: Message) -> Turn:
        time = message.time and datetime.fromtimestamp(int(message.time), self._zone).isoformat()
        return Turn(message.role, message.text, time=time or None, label=message.label)


def _bare(stored: str) -> str:
    return _FENCE_LINES.sub("", stored)
