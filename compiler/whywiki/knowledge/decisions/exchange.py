"""A record as exchanges: each prompt, and all that the assistant did about it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Literal

from whywiki.model import Record, Turn
from whywiki.text.sentences import Sentence, holding, sentences_of
from whywiki.vault.speech.injected import is_command
from whywiki.vault.speech.material import MATERIAL_LABELS

# In `work` the assistant acts on code. In a `chat` it only advises.
Setting = Literal["note", "work", "chat"]

_CODE = re.compile(r"`(?<!``)[!-_a-~]+`")
_FILE = re.compile(
    r"`(?<!``)[\w@~.-]{0,80}+(?:/[\w.]|(?<=\w)\(\))|`(?<!``)[\w-]{1,80}\.[a-z]{1,4}[`:]", re.A
)
_EDITS = ("Edit", "MultiEdit", "Write", "apply_patch", "replace", "write_file")
_MAX_SENTENCES = 1500  # of a turn; evidence is sought among all of them for each decision
_MAX_PROMPT_CHARS = 1500  # past this, a prompt is mostly pasted text
OPENING_SENTENCES = 3


class Exchange:
    """A prompt and the turns up to the next one. A note is a prompt with no reply."""

    def __init__(self, prompt: Turn, previous: Exchange | None) -> None:
        self.prompt, self.previous = prompt, previous
        self.following: Exchange | None = None
        self.number: int = previous.number + 1 if previous else 0
        self.setting: Setting = "note" if prompt.role == "note" else "chat"
        self.turns: list[Turn] = []  # replies and tool calls
        self.replies: list[Turn] = []
        self.dialog: Turn | None = None  # the latest one before the prompt
        if previous:
            previous.following = self
            asked = [turn for turn in previous.replies if turn.label == "Question"]
            self.dialog = asked[-1] if asked else previous.dialog
        self._parsed: dict[str, list[Sentence]] = {}

    def parsed(self, turn: Turn) -> list[Sentence]:
        """Return the sentences of one of its turns, as the same objects each time."""
        if turn.anchor not in self._parsed:
            self._parsed[turn.anchor] = list(islice(sentences_of(turn), _MAX_SENTENCES))
        return self._parsed[turn.anchor]

    @cached_property
    def spoken(self) -> list[list[Sentence]]:
        """The replies, less dialogs and plans."""
        return [self.parsed(t) for t in self.replies if t.label not in ("Question", "Plan")]

    @property
    def asked(self) -> list[Sentence]:
        """The person's own words."""
        is_typed = self.prompt.role == "user" and len(self.prompt.text) <= _MAX_PROMPT_CHARS
        return self.parsed(self.prompt) if is_typed else []

    @property
    def opening(self) -> list[Sentence]:
        """The first of the person's own sentences."""
        return self.asked[:OPENING_SENTENCES]

    def later(self, count: int) -> Iterator[Exchange]:
        """Yield up to `count` of the exchanges that follow this one."""
        exchange = self.following
        while exchange and exchange.number <= self.number + count:
            yield exchange
            exchange = exchange.following

    @cached_property
    def answered(self) -> list[Sentence]:
        """The sentences of its replies and plans."""
        return [s for turn in self.replies if turn.label != "Question" for s in self.parsed(turn)]

    @cached_property
    def has_worked(self) -> bool:
        """Whether the assistant changed anything. With no calls recorded, its word must do."""
        if len(self.turns) > len(self.replies):
            return any(map(is_change, self.turns))
        if self.setting != "work" or not self.spoken:
            return False
        closing = self.spoken[-1]
        return bool(holding(closing[:3] + closing[-8:], "result", "change"))

    def opens_with(self, *cues: str) -> bool:
        """Tell whether the assistant's first words hold one of these cues."""
        return any(s.has(*cues) for turn in self.replies[:1] for s in self.parsed(turn)[:2])

    @property
    def offer(self) -> Turn | None:
        """The turn that the prompt answers."""
        if self.prompt.label == "Answer" and self.dialog:  # the assistant may have talked on since
            return self.dialog
        return self.previous.replies[-1] if self.previous and self.previous.replies else None

    @property
    def offered(self) -> list[Sentence]:
        """The sentences of the turn that the prompt answers."""
        return self.previous.parsed(self.offer) if self.previous and self.offer else []

    @property
    def carries_plan(self) -> bool:
        """Whether the prompt is a plan that was approved in another session."""
        return self.prompt.text.startswith("Implement the following plan")

    @property
    def plan(self) -> list[Sentence]:
        """The sentences of the plan that the prompt sets going, if any."""
        if self.carries_plan:
            return self.parsed(self.prompt)[1:]
        if not self.offer or self.offer.label != "Plan":
            return []
        # Some hosts log every plan as rejected, with no word from the person, then carry it out.
        is_carried_out = self.prompt.text == "(rejected)" and any(map(is_change, self.turns))
        if is_carried_out and not any(turn.label == "Plan" for turn in self.replies):
            return self.offered
        return self.offered if self.prompt.label == "Plan approved" else []


def is_change(turn: Turn) -> bool:
    """Tell whether a turn is a call that edited or committed something."""
    if turn.facts and (turn.facts.files or turn.facts.commits):
        return True
    return turn.label in _EDITS and not (turn.facts and turn.facts.succeeded is False)


def exchanges_of(record: Record) -> list[Exchange]:
    """Divide a record into exchanges, leaving out material and injected text."""
    last = Exchange(Turn("system", ""), None)
    exchanges, can_act, has_worked = [last], record.kind != "chatgpt", False
    for turn in record.turns:
        if turn.label in MATERIAL_LABELS:
            if turn.role == "user" and last.replies:  # it was handed over without a word
                exchanges.append(last := Exchange(Turn("user", "", turn.anchor, turn.time), last))
        elif turn.role == "note" or (turn.role == "user" and not is_command(turn.text)):
            exchanges.append(last := Exchange(turn, last))
        elif turn.role in ("assistant", "tool"):
            # Old notes have lost their tool calls, but not the code that the replies name.
            if can_act and (
                turn.role == "tool" or last.replies or _names_code(turn.text, has_worked)
            ):
                has_worked = True
                last.setting = "note" if last.setting == "note" else "work"
            last.turns.append(turn)
            if turn.role == "assistant":
                last.replies.append(turn)
    return exchanges


def _names_code(text: str, is_going_on: bool) -> bool:
    """Advice has code too, but seldom a file's name."""
    return "`" in text and bool((_CODE if is_going_on else _FILE).search(text))
