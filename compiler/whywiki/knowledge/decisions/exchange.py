"""A record as exchanges, and a decision while it is being pieced together from one."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from whywiki.knowledge.decisions.model import Settler, Status
from whywiki.knowledge.decisions.prose import Sentence, all_terms, sentences_of
from whywiki.knowledge.decisions.wording import mentions
from whywiki.model import Record, Turn
from whywiki.vault.injected import is_command

_MAX_PROMPT_CHARS = 1500  # past this, a prompt is mostly pasted text


class Exchange:
    """A prompt and all that the assistant did about it. A note is a prompt with no reply."""

    def __init__(self, prompt: Turn, previous: Exchange | None, is_chat: bool) -> None:
        self.prompt, self.previous, self._is_chat = prompt, previous, is_chat
        self.replies: list[Turn] = []
        self.tools: list[Turn] = []
        self._parsed: dict[str, list[Sentence]] = {}

    def parsed(self, turn: Turn) -> list[Sentence]:
        if turn.anchor not in self._parsed:
            self._parsed[turn.anchor] = list(sentences_of(turn))
        return self._parsed[turn.anchor]

    def saying(self, names: tuple[str, ...]) -> list[list[Sentence]]:
        """The plain replies that may hold one of these wordings."""
        spoken = (turn for turn in self.replies if turn.label not in ("Question", "Plan"))
        return [self.parsed(turn) for turn in spoken if mentions(turn.text, names)]

    @cached_property
    def is_work(self) -> bool:
        """In a chat that touches no code, the assistant only advises. Old notes lack tool calls."""
        has_code = any(
            "`" in turn.text.replace("```", "") for turn in self.replies if "`" in turn.text
        )
        return not self._is_chat and (bool(self.tools) or len(self.replies) > 1 or has_code)

    @cached_property
    def asked(self) -> list[Sentence]:
        """The person's own words."""
        is_typed = self.prompt.role == "user" and len(self.prompt.text) <= _MAX_PROMPT_CHARS
        return self.parsed(self.prompt) if is_typed else []

    @cached_property
    def answered(self) -> list[Sentence]:
        return [s for turn in self.replies if turn.label != "Question" for s in self.parsed(turn)]

    @property
    def offer(self) -> Turn | None:
        """The turn that the prompt answers."""
        return self.previous.replies[-1] if self.previous and self.previous.replies else None

    @property
    def offered(self) -> list[Sentence]:
        return self.previous.parsed(self.offer) if self.previous and self.offer else []

    @property
    def offered_terms(self) -> frozenset[str]:
        return all_terms(self.offered)


def exchanges_of(record: Record) -> list[Exchange]:
    is_chat = record.kind == "chatgpt"
    exchanges = [Exchange(Turn("system", ""), None, is_chat)]
    for turn in record.turns:
        last = exchanges[-1]
        if turn.role == "assistant":
            last.replies.append(turn)
        elif turn.role == "tool":
            last.tools.append(turn)
        elif turn.role == "note" or (turn.role == "user" and not is_command(turn.text)):
            exchanges.append(Exchange(turn, last, is_chat))
    return exchanges


@dataclass(eq=False)
class Draft:
    choice: list[Sentence]
    settled_by: Settler
    score: float
    title: str = ""
    status: Status = "accepted"
    question: Sentence | None = None
    reasons: list[Sentence] = field(default_factory=list)
    rejected: list[Sentence] = field(default_factory=list)
    stands_alone: bool = False  # one of a list, so its neighbours are other decisions
    rule: str = ""

    @property
    def terms(self) -> frozenset[str]:
        return all_terms(self.choice)


def rest_of_line(sentence: Sentence, among: list[Sentence]) -> list[Sentence]:
    following = among[among.index(sentence) + 1 :][:4]
    return [s for s in following if (s.anchor, s.line) == (sentence.anchor, sentence.line)]


def line_starts(sentences: list[Sentence]) -> list[Sentence]:
    return [s for n, s in enumerate(sentences) if not n or sentences[n - 1].line != s.line]
