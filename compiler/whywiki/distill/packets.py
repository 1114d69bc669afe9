"""What every kind of packet has in common."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple, Protocol, TypeVar

import msgspec

from whywiki.errors import WhywikiError
from whywiki.knowledge.topics.names import topic_key
from whywiki.queries import Filters, Queries
from whywiki.text.tokens import count_tokens
from whywiki.wiki import Wiki

T = TypeVar("T")

DEFAULT_SIZE = 20_000  # tokens: what an agent reads from a file or a tool in one go
_ID_DIGITS = 10
_TOKENS_OF_A_NUMBER = 3
_MAX_FAULTS_TOLD = 30
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.S)


class Scope(NamedTuple):
    """What one run is to cover."""

    projects: tuple[str, ...] = ()
    first_day: str = ""  # a day or a month, as is the next
    last_day: str = ""
    size: int = DEFAULT_SIZE  # the tokens that one prompt should keep within
    is_forced: bool = False  # also what is up to date
    names: tuple[str, ...] = ()  # only the articles on these topics and periods
    every: tuple[str, ...] = ()  # and on all pages of these kinds
    language: str = ""  # of articles, if it is not to be the wiki's

    @property
    def names_pages(self) -> bool:
        return bool(self.names or self.every)

    def has_project(self, project: str | None) -> bool:
        return not self.projects or topic_key(project or "") in map(topic_key, self.projects)

    def has_day(self, day: str | None) -> bool:
        if not day:
            return not (self.first_day or self.last_day)
        return self.first_day <= day and day[: len(self.last_day)] <= self.last_day


def scope_of(wiki: Wiki, filters: Filters, size: int, *, is_forced: bool = False) -> Scope:
    """Read the filters `project`, `from` and `to`. A slip in one must not pass for "all done"."""
    checked = Queries(wiki).checked(filters)
    projects = tuple(value for name, value in checked if name == "project")
    known = {topic_key(record.value("project") or "") for record in wiki.records}
    if unknown := [name for name in projects if topic_key(name) not in known]:
        raise WhywikiError(f"No record that may be sent is of the project {unknown[0]!r}.")
    days = dict(checked)
    return Scope(projects, days.get("from", ""), days.get("to", ""), size, is_forced)


def language_tag(given: str) -> str:
    """Check a tag such as `ja` or `pt-BR`. It goes into prompts and stored files."""
    if given and not re.fullmatch(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8})?", given):
        raise WhywikiError(f"A language is given by its code, such as en or ja, not {given!r}.")
    return given.lower()


class Packet(NamedTuple):
    """One request to a model."""

    kind: str
    project: str | None
    subject: str  # a few words for the person who watches, with no record's text
    claims: list[str]  # the pieces of work in it, which no other packet may hold at the same time
    memo: str  # what checking the answer needs. It is kept on disk, so it holds no record's text
    prompt: str

    @property
    def id(self) -> str:
        return hashlib.sha256(f"{self.kind} {self.memo}".encode()).hexdigest()[:_ID_DIGITS]

    @property
    def tokens(self) -> int:
        return count_tokens(self.prompt)


class Refused(WhywikiError):
    """An answer must be mended. Nothing of it was stored, and the packet is still open."""

    def __init__(self, faults: list[str]) -> None:
        lines = [f"- {fault}" for fault in faults[:_MAX_FAULTS_TOLD]]
        if len(faults) > len(lines):
            lines.append(f"- and {len(faults) - len(lines)} more")
        opening = "The answer was refused. Mend this, and give the whole answer again:"
        super().__init__("\n".join([opening, *lines]))
        self.faults = faults


class Outdated(WhywikiError):
    """A packet can no longer be answered, since what it held has changed or is done."""


class PacketKind(Protocol):
    """A kind of packet: what is due, and what to do with an answer."""

    name: str

    def due(self, wiki: Wiki, scope: Scope, taken: Set[str]) -> Iterator[Packet]:
        """Yield packets for all that is due and not among the `taken` claims, most urgent first."""

    def accept(self, wiki: Wiki, memo: str, answer: str, writer: str) -> str:
        """Check an answer, store it and say what was stored, or raise `Refused` or `Outdated`."""


def line_tokens(line: str) -> int:
    """Count the tokens of a line as a packet lists it, with its number."""
    return count_tokens(line) + _TOKENS_OF_A_NUMBER


def first_that_fit(items: Iterable[T], cost: Callable[[T], int], room: float) -> list[T]:
    """Return the items up to the first for which no room is left."""
    kept = []
    for item in items:
        room -= cost(item)
        if room < 0:
            break
        kept.append(item)
    return kept


def decoded(answer: str, shape: type[T]) -> T:
    """Read the JSON object in an answer. Models put a fence, or a word or two, around it."""
    text = _THINKING.sub("", answer)
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise Refused(["it holds no JSON object"])
    try:
        return msgspec.json.decode(text[start : end + 1], type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Refused([f"it does not have the form that the packet gives: {error}"]) from None
