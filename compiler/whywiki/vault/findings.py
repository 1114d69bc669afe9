"""What a note of cited passages stores about its record, and how that is read back.

This form lies in other people's repositories for years, so it shares no type with the cache.
Unknown keys are ignored: a new key needs no new version, and a change of meaning does.
"""

import datetime
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from whywiki.errors import SkipFile
from whywiki.model import Record
from whywiki.text.markup import without_links
from whywiki.vault.frontmatter import read_block

VERSION_KEY, VERSION = "whywiki_findings", 1
OPENING, _CLOSING = "\n```json whywiki-findings\n", "\n```"
_NOT_A_LETTER = re.compile(r"[\W_]+")

Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{1,64}\Z")]
Rule = Literal[
    "record", "dialog", "plan", "acceptance", "stance", "section", "statement", "reading", "commit"
]


class StoredPassage(Struct):
    text: str
    anchor: str  # of the turn that holds it


class StoredQuote(StoredPassage):
    aspect: Literal["why", "outcome", "failure", "lesson", "open", "about"]
    score: Annotated[float, Meta(ge=0, le=1000)] = 0


class StoredDecision(Struct, kw_only=True, omit_defaults=True):
    id: Digest
    mark: Annotated[str, Meta(pattern=r"\A[0-9a-f]{0,64}\Z")] = ""
    other_ids: list[Digest] = []
    rule: Rule
    title: str
    status: Literal["accepted", "rejected", "proposed", "superseded"]
    settled_by: Literal["person", "agent", "writer"]
    date: datetime.date | None = None  # a turn's own time outranks it
    anchor: str
    question: StoredPassage | None = None
    choice: Annotated[list[StoredPassage], Meta(min_length=1)]
    reasons: list[StoredPassage] = []
    rejected: list[StoredPassage] = []
    outcome: list[StoredPassage] = []
    deliveries: list[StoredPassage] = []
    reversals: list[StoredPassage] = []
    status_note: StoredPassage | None = None
    replaces: list[str] = []
    replaced_by: list[str] = []
    amended_by: list[str] = []
    weight: Literal["major", "minor"] | None = None
    written_by: str = ""  # the model whose reading it is, as are the next three
    topics: list[str] = []
    replaces_marks: list[Digest] = []
    may_replace_marks: list[Digest] = []


class Origin(Struct):
    kind: Literal["sub-agent", "plan", "dispatch"]
    episode: Digest  # the one that handed the work on


class StoredEpisode(Struct, kw_only=True, omit_defaults=True):
    id: Digest
    first: str
    last: str
    title: str = ""  # only if a page shows it
    written_by: str = ""  # the model whose title it is
    result: StoredPassage | None = None
    origin: Origin | None = None


class Findings(Struct, omit_defaults=True):
    decisions: list[StoredDecision] = []
    quotes: list[StoredQuote] = []
    prompt_count: Annotated[int, Meta(ge=0, le=10**9)] = 0  # in the whole record
    episodes: list[StoredEpisode] = []


PASSAGE_LISTS = ("choice", "reasons", "rejected", "outcome", "deliveries", "reversals")
SINGLE_PASSAGES = ("question", "status_note")
LINK_LISTS = ("replaces", "replaced_by", "amended_by")

P = TypeVar("P", bound=StoredPassage)


def encode(findings: Findings) -> str:
    """The value for `Record.findings`."""
    return msgspec.json.encode(findings).decode()


def decode(data: str) -> Findings:
    """Read what `encode` or a note's block holds."""
    return msgspec.json.decode(data, type=Findings)


def block_of(data: str) -> str:
    """The block that ends an exported note, laid out so that its diffs can be read."""
    return f"{OPENING}{msgspec.json.format(data, indent=1)}{_CLOSING}".lstrip()


def split_block(text: str) -> tuple[str, str]:
    """A note's text without its findings, and their JSON. Other notes may quote such a block."""
    if VERSION_KEY not in text or VERSION_KEY not in read_block(text).fields:
        return text, ""
    before, opening, rest = text.replace("\r\n", "\n").rpartition(OPENING)
    data, _, after = rest.partition(_CLOSING)
    return (before + after, data) if opening else (text, "")


def read_findings(data: str, version: str | None) -> Findings:
    """Validate the JSON of a note's block. `version` is what its frontmatter gives."""
    if version != str(VERSION):
        raise SkipFile(
            f"its findings are in format {(version or '?')[:20]}, and this whywiki reads "
            f"{VERSION}; upgrade whywiki",
            broken=True,
        )
    try:
        return decode(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SkipFile(f"its findings are damaged ({error}); export again", broken=True) from None


def letters(text: str) -> str:
    """What two spellings of a passage share, with Markdown marks and without."""
    return _NOT_A_LETTER.sub("", text)


def vetted(findings: Findings, record: Record, clean: Callable[[str], str]) -> Findings:
    """Mask the findings with `clean`, and keep only those that the record's turns bear out.

    So words that someone cuts from the note, or marks as private there, leave every page.
    """
    said = {turn.anchor: letters(turn.text) for turn in record.turns}

    def borne_out(passages: Iterable[P | None]) -> list[P]:
        cleaned = (replace(p, text=clean(p.text)) for p in passages if p and p.anchor in said)
        spoken = (p for p in cleaned if p.text.strip())
        return [p for p in spoken if letters(without_links(p.text)) in said[p.anchor]]

    decisions = []
    for decision in findings.decisions:
        if decision.anchor not in said or len(borne_out(decision.choice)) < len(decision.choice):
            continue
        cited = [passage for part in PASSAGE_LISTS for passage in getattr(decision, part)]
        if decision.written_by and len(borne_out(cited)) < len(cited):
            continue  # a model's title may draw on any of them
        kept = replace(decision, title=clean(decision.title), written_by=clean(decision.written_by))
        kept.topics = [clean(topic) for topic in decision.topics]
        for part in PASSAGE_LISTS:
            setattr(kept, part, borne_out(getattr(decision, part)))
        for part in SINGLE_PASSAGES:
            setattr(kept, part, next(iter(borne_out([getattr(decision, part)])), None))
        for part in LINK_LISTS:
            setattr(kept, part, [clean(target) for target in getattr(decision, part)])
        decisions.append(kept)
    episodes = [
        replace(
            episode,
            title=clean(episode.title),
            written_by=clean(episode.written_by),
            result=next(iter(borne_out([episode.result])), None),
        )
        for episode in findings.episodes
        if episode.first in said and episode.last in said
    ]
    return replace(
        findings, decisions=decisions, quotes=borne_out(findings.quotes), episodes=episodes
    )
