"""A record as exchanges, and a decision while it is being pieced together from one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from whywiki.knowledge.decisions.model import Settler
from whywiki.model import Record, Turn
from whywiki.text.sentences import Sentence, all_terms, holding, sentences_of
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


class Exchange:
    """A prompt and all that the assistant did about it. A note is a prompt with no reply."""

    def __init__(self, prompt: Turn, previous: Exchange | None) -> None:
        self.prompt, self.previous = prompt, previous
        self.setting: Setting = "note" if prompt.role == "note" else "chat"
        self.replies: list[Turn] = []
        self.tools: list[Turn] = []
        self.dialog: Turn | None = None  # the latest one before the prompt
        if previous:
            asked = [turn for turn in previous.replies if turn.label == "Question"]
            self.dialog = asked[-1] if asked else previous.dialog
        self._parsed: dict[str, list[Sentence]] = {}

    def parsed(self, turn: Turn) -> list[Sentence]:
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

    @cached_property
    def asked_terms(self) -> frozenset[str]:
        return all_terms(self.asked)

    @cached_property
    def asked_cues(self) -> frozenset[str]:
        return _cues_of(self.asked)

    @cached_property
    def answered(self) -> list[Sentence]:
        return [s for turn in self.replies if turn.label != "Question" for s in self.parsed(turn)]

    @cached_property
    def has_worked(self) -> bool:
        """Tell whether the assistant changed anything, or only talked."""
        return any(turn.label in _EDITS for turn in self.tools) or any(
            holding(turn[:3] + turn[-8:], "result") for turn in self.spoken[-1:]
        )

    @cached_property
    def opening_cues(self) -> frozenset[str]:
        """The wordings in the assistant's first words."""
        return _cues_of(s for turn in self.replies[:1] for s in self.parsed(turn)[:2])

    @property
    def offer(self) -> Turn | None:
        """The turn that the prompt answers."""
        if self.prompt.label == "Answer" and self.dialog:  # the assistant may have talked on since
            return self.dialog
        return self.previous.replies[-1] if self.previous and self.previous.replies else None

    @property
    def offered(self) -> list[Sentence]:
        return self.previous.parsed(self.offer) if self.previous and self.offer else []


def _cues_of(sentences: Iterable[Sentence]) -> frozenset[str]:
    return frozenset().union(*(sentence.cues for sentence in sentences))


def exchanges_of(record: Record) -> list[Exchange]:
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
            (last.tools if turn.role == "tool" else last.replies).append(turn)
    return exchanges


def _names_code(text: str, is_going_on: bool) -> bool:
    """Advice has code too, but seldom a file's name."""
    return "`" in text and bool((_CODE if is_going_on else _FILE).search(text))


@dataclass(eq=False)
class Draft:
    choice: list[Sentence]
    settled_by: Settler
    score: int
    title: str = ""
    question: Sentence | None = None
    reasons: list[Sentence] = field(default_factory=list)
    rejected: list[Sentence] = field(default_factory=list)
    stands_alone: bool = False  # one of a list, so its neighbours are other decisions
    seed: str = ""  # the words that give it its id, which no later turn changes
    features: set[str] = field(default_factory=set)  # what its score was summed from
    other_seeds: list[str] = field(default_factory=list)  # of the drafts that it absorbed
    is_doubtful: bool = False
    rule: str = ""
    place: int = 0  # of its exchange

    @property
    def terms(self) -> frozenset[str]:
        return all_terms(self.choice)


def rest_of_line(sentence: Sentence, among: list[Sentence]) -> list[Sentence]:
    start = among.index(sentence) + 1
    following = among[start : start + 4]
    return [s for s in following if (s.anchor, s.line) == (sentence.anchor, sentence.line)]


def line_starts(sentences: list[Sentence]) -> list[Sentence]:
    return [s for n, s in enumerate(sentences) if not n or sentences[n - 1].line != s.line]
