"""The turns of one of our own notes, changed without touching what the user wrote."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from whywiki.model import SPOKEN, Turn
from whywiki.sources.session import Message
from whywiki.sources.values import seconds
from whywiki.vault.pictures import without_embeds
from whywiki.vault.speech.handwritten import displaced_block, end_of, length_of
from whywiki.vault.turns import DETAIL_SEPARATOR, REWOUND_LABELS, REWOUND_ROLES, unescaped
from whywiki.vault.write import heading, stored_text

_SECTION_START = re.compile(r"(?<=\n)(?=### (?:User|Assistant|Tool|System) \d+\b)")
_HEADING = re.compile(rf"### (\w+) (\d+)(?:{DETAIL_SEPARATOR}(\d\S+))?[^\r\n]*")
_FENCE_LINES = re.compile(r"\A`{3,}text\n|\n`{3,}\Z")

Slot = tuple[str, float | None]  # who spoke, and in which second


@dataclass(eq=False)
class Section:
    """A turn as the note holds it."""

    heading: str
    rest: str  # from the end of the heading's line to the next heading
    slot: Slot
    inserted: list["Section"] = field(default_factory=list)  # new ones, to stand before it

    @property
    def stored(self) -> str:
        return self.rest.replace("\r\n", "\n").strip("\n")

    @property
    def text(self) -> str:
        """The message's text, without the fence, the escapes and the embeds that storing added."""
        is_fenced = self.heading.startswith(("### Tool", "### System"))
        if is_fenced:
            return unescaped(_FENCE_LINES.sub("", self.stored))
        return without_embeds(unescaped(self.stored))[0]

    def lacks_pictures(self, message: Message) -> bool:
        """Tell whether it holds the message's words, as recorded without the pictures' files."""
        has_none = bool(message.pictures) and not without_embeds(self.stored)[1]
        return has_none and self.text == message.text

    @property
    def label(self) -> str | None:
        details = self.heading.split(DETAIL_SEPARATOR)[2 if self.slot[1] else 1 :]
        return details[0] if details else None


class Transcript:
    """`head` is the frontmatter, and all that stands between it and the first turn."""

    def __init__(self, text: str, zone: tzinfo) -> None:
        start = displaced_block(text)
        self._above = text[:start]
        self.head, *pieces = _SECTION_START.split(text[start:])
        self._zone = zone
        self._newline = "\r\n" if self.head.partition("\n")[0].endswith("\r") else "\n"
        self._numbers: Counter[str] = Counter()
        self.sections = [self._parse(piece) for piece in pieces]
        self._is_timed = all(section.slot[1] for section in self.sections)

    def encode(self) -> bytes:
        """Return the whole note."""
        pieces = [self._above + self.head]
        for section in self.sections:
            for part in (*section.inserted, section):
                if not pieces[-1].endswith("\n"):
                    pieces.append(self._newline * 2)
                pieces.append(part.heading + part.rest)
        return "".join(pieces).encode()

    def match(self, messages: Sequence[Message]) -> dict[str, Section]:
        """Find the sections that hold messages word for word, by the messages' keys."""
        by_text: dict[tuple[Slot, str], list[Section]] = {}
        for section in reversed(self.sections):
            by_text.setdefault((section.slot, section.text), []).append(section)
        found = {}
        for message in messages:
            if alike := by_text.get((slot_of(message), message.text)):
                found[message.key] = alike.pop()
        return found

    def next_number(self, message: Message) -> int:
        """Take the next free number of the message's side. The number gives the turn's anchor."""
        self._numbers[message.speaker] += 1
        return self._numbers[message.speaker]

    def reserve(self, message: Message, number: int) -> None:
        """Keep a number from being given to another turn of the message's side."""
        self._numbers[message.speaker] = max(self._numbers[message.speaker], number)

    def add(self, message: Message, number: int, before: Section | None = None) -> Section:
        """Add a turn at the end, or before another. No other turn's number changes."""
        turn = self._turn(message)
        section = Section(heading(turn, number), self._body(turn), slot_of(message))
        # Readers accept numbers out of order only where every heading has a time.
        if before and self._is_timed and message.time:
            before.inserted.append(section)
        else:
            self.sections.append(section)
        return section

    def recorded_end(self, section: Section, message: Message) -> str | None:
        """Describe where the message ends, if it is the last turn or the user wrote below it."""
        stored = stored_text(self._turn(message))
        is_last = section is self.sections[-1] and section.stored == stored
        if is_last or section.stored.startswith(stored + "\n"):
            return end_of(section.heading, stored)
        return None

    def remarked_ends(self, ends: list[str]) -> list[str]:
        """Return those of `ends` that still have text below them."""
        lengths = {end: length_of(end) for end in ends}
        return [
            end
            for section in self.sections
            for end, length in lengths.items()
            if length < len(section.stored)
            and end_of(section.heading, section.stored[:length]) == end
        ]

    def rewrite(self, section: Section, message: Message) -> None:
        """Give a section the message's text, and its label if the heading has none."""
        if message.label and not section.label and not message.is_rewound:
            section.heading = section.heading.rstrip() + DETAIL_SEPARATOR + message.label
        section.rest = self._body(self._turn(message))

    def discard(self, sections: set[Section]) -> None:
        """Remove these turns."""
        self.sections = [section for section in self.sections if section not in sections]

    def remove(self, messages: Iterable[Message]) -> None:
        """Remove the first unedited copy of each message, whatever time it bears."""
        wanted = Counter((str(message.speaker), message.text) for message in messages)
        kept = []
        for section in self.sections:
            if wanted[section.slot[0], section.text] > 0:
                wanted[section.slot[0], section.text] -= 1
            else:
                kept.append(section)
        self.sections = kept

    def _parse(self, piece: str) -> Section:
        found = _HEADING.match(piece)
        assert found  # the text was split where a heading starts
        role = found[1].lower()
        self._numbers[role] = max(self._numbers[role], int(found[2]))
        speaker = REWOUND_ROLES.get(found[0].rpartition(DETAIL_SEPARATOR)[2], role)
        return Section(found[0], piece[found.end() :], (speaker, seconds(found[3])))

    def _body(self, turn: Turn) -> str:
        return f"\n\n{stored_text(turn)}\n\n".replace("\n", self._newline)

    def _turn(self, message: Message) -> Turn:
        time = message.time and datetime.fromtimestamp(int(message.time), self._zone).isoformat()
        turn = Turn(message.speaker, message.text, time=time or None, label=message.label)
        if turn.role in SPOKEN:
            turn.pictures = [name for name, _ in message.pictures]
        return turn


def slot_of(message: Message) -> Slot:
    """Return what a turn's heading tells of its message."""
    return message.speaker, message.time and int(message.time)


def mark_rewound(section: Section) -> None:
    """Label a person's or the assistant's turn as taken back. It keeps its number and its text."""
    label = REWOUND_LABELS.get(section.slot[0])
    if label and not section.heading.endswith(label):
        section.heading = section.heading.rstrip() + DETAIL_SEPARATOR + label


def unmark_rewound(section: Section) -> None:
    """Make a turn stand again."""
    rest, _, label = section.heading.rpartition(DETAIL_SEPARATOR)
    if label in REWOUND_ROLES and not rest.startswith("### System"):
        section.heading = rest
