"""A decision, as one record shows it and as the whole vault does."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from whywiki.knowledge.decisions.naming import Name
from whywiki.knowledge.decisions.subjects import split_work, without_subject
from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.words import terms_of

Status = Literal["accepted", "rejected", "proposed", "superseded"]
STATUSES: tuple[Status, ...] = ("accepted", "rejected", "proposed", "superseded")
# `writer` is whoever wrote a note, which may be a person or an agent.
Settler = Literal["person", "agent", "writer"]
Weight = Literal["major", "minor"]  # whether it shapes its project, or is a passing detail


class Finding(Struct, omit_defaults=True, kw_only=True):
    """What one record says about one decision."""

    id: str
    mark: str = ""  # unlike the id, it does not depend on the record
    rule: str
    title: str
    status: Status = "accepted"
    settled_by: Settler
    date: str | None
    time: str | None = None
    anchor: str  # the turn that settled it
    question: Excerpt | None = None
    choice: list[Excerpt]
    reasons: list[Excerpt] = []
    rejected: list[Excerpt] = []
    outcome: list[Excerpt] = []
    deliveries: list[Excerpt] = []  # sentences that name a later commit or pull request
    reversals: list[Excerpt] = []  # sentences that take an earlier decision back
    status_note: Excerpt | None = None  # a decision record's own words on its status
    replaces: list[str] = []  # link targets in a decision record
    replaced_by: list[str] = []
    amended_by: list[str] = []
    other_ids: list[str] = []  # of its restatements, any of which a curation entry may name
    is_doubtful: bool = False  # shown only if a curation entry names it
    weight: Weight | None = None
    # The rest comes only from a model's reading.
    written_by: str = ""  # the model
    topics: list[str] = []
    phrases: list[str] = []  # ways to ask for it
    replaces_marks: list[str] = []  # of earlier decisions
    may_replace_marks: list[str] = []
    is_compared: bool = False  # with the other decisions of its project
    restatements: list[Excerpt] = []  # the words in which the rules found the same decision

    @property
    def stated(self) -> list[Excerpt]:
        """The words that state this decision and no other."""
        # An option's description or a plan's approach may serve other decisions too.
        choice = self.choice[:1] if self.rule in ("dialog", "plan") else self.choice
        return choice + self.restatements

    @property
    def own_title(self) -> str:
        """The title less its subject and its work, which other decisions may have too."""
        title, _ = split_work(self.title)
        if not self.question or self.rule == "dialog":
            return title
        return without_subject(title, self.question.text)

    @property
    def ids(self) -> list[str]:
        return [self.id, *self.other_ids]


class OwnWords(NamedTuple):
    """A reason or an outcome that a person wrote in a correction."""

    text: str
    author: str | None  # known only for one that came with an export


@dataclass(eq=False)
class Decision:
    record: Record
    finding: Finding
    title: str
    status: Status
    is_confirmed: bool = False
    is_merged: bool = False  # into another, by a person
    repeats: list[Decision] = field(default_factory=list)
    successor: Decision | None = field(default=None, repr=False)
    predecessors: list[Decision] = field(default_factory=list, repr=False)
    may_be_replaced_by: list[Decision] = field(default_factory=list, repr=False)
    stands_despite: list[Decision] = field(default_factory=list, repr=False)  # as a person says
    related: list[Decision] = field(default_factory=list, repr=False)  # later ones
    handed_on: list[tuple[Record, Episode]] = field(default_factory=list, repr=False)
    own_words: dict[str, OwnWords] = field(default_factory=dict)  # by `reasons` or `outcome`
    given_weight: Weight | None = None  # by a person

    @property
    def id(self) -> str:
        """A note's id follows its path, so there the mark is added, which outlasts a renaming."""
        return str(Name(self.finding.id, "" if self.record.session_id else self.finding.mark))

    @property
    def url(self) -> str:
        return f"decisions/{self.finding.id}/"

    @property
    def date(self) -> str | None:
        return self.finding.date

    @property
    def anchor(self) -> str:
        return self.finding.anchor

    @property
    def weight(self) -> Weight | None:
        found = (source.finding.weight for source in self.sources)
        return self.given_weight or next(filter(None, found), None)

    @property
    def title_written_by(self) -> str | None:
        """The model that wrote the title, unless it is a quotation or a person's."""
        return self.finding.written_by or None if self.title == self.finding.title else None

    @property
    def project(self) -> str | None:
        return self.record.value("project")

    @property
    def terms(self) -> frozenset[str]:
        return terms_of(self.finding.own_title or self.title)

    @property
    def sources(self) -> list[Decision]:
        return [self, *self.repeats]

    def quoted(self, part: str) -> list[tuple[Record, Excerpt]]:
        """One of the finding's lists of excerpts, from the first source that has any."""
        lists = ([(s.record, e) for e in getattr(s.finding, part)] for s in self.sources)
        return next(filter(None, lists), [])

    def outlasts(self, later: Decision) -> bool:
        """Tell whether a person has said that `later` did not replace this decision."""
        return any(other in later.sources for s in self.sources for other in s.stands_despite)

    def supersede(self, earlier: Decision) -> bool:
        """Refuse, with False, a step that would close a circle."""
        step: Decision | None = self
        while step and step is not earlier:
            step = step.successor
        if step:
            return False
        if earlier.successor:
            earlier.successor.predecessors.remove(earlier)
        earlier.status, earlier.successor = "superseded", self
        earlier.may_be_replaced_by = []
        self.predecessors.append(earlier)
        return True
