"""What became of each decision: its successor, and related later ones."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from whywiki.knowledge.decisions.adr_names import number_of
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.links import Resolver
from whywiki.model import Record
from whywiki.text.words import likeness, telling

_COMMON = 60  # a term in more texts than this tells nothing, and would cost quadratic time
_MAX_SHOWN = 4


class _Index:
    """Finds the texts that are like another."""

    def __init__(self, texts: Iterable[frozenset[str]]) -> None:
        self._texts = list(texts)
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, terms in enumerate(self._texts):
            for term in terms:
                self._places[term].append(place)

    def like(self, terms: frozenset[str], minimum: float) -> Iterator[int]:
        lists = (self._places.get(term, ()) for term in terms)
        shared = Counter(place for places in lists if len(places) <= _COMMON for place in places)
        fits = {p: likeness(terms, self._texts[p]) for p, count in shared.items() if count > 1}
        return (p for p in sorted(fits, key=lambda p: (-fits[p], p)) if fits[p] >= minimum)


def moment_of(decision: Decision) -> tuple[str, str, bool, str]:
    """Oldest first. A fork replays its parent, so the parent goes before it."""
    record = decision.record
    return (
        decision.date or "9",
        decision.finding.time or "",
        bool(record.parent_id),
        record.shown_path,
    )


def share_project(ours: Record, theirs: Record) -> bool:
    return len({ours.value("project"), theirs.value("project")} - {None}) < 2


class DecisionRecords:
    """The decision records among some decisions, which name each other by link or by number."""

    def __init__(self, decisions: Iterable[Decision], resolver: Callable[[], Resolver]) -> None:
        self.by_path = {d.record.path: d for d in decisions if d.finding.rule == "record"}
        self._by_number = {
            (posixpath.dirname(path), number_of(path)): d for path, d in self.by_path.items()
        }
        self._resolver = resolver

    def named(self, targets: list[str], origin: Decision) -> list[Decision]:
        """Return the other records that these links or numbers in `origin` stand for."""
        path = origin.record.path
        found = (
            self._by_number.get((posixpath.dirname(path), target))
            or self.by_path.get(self._resolver().resolve(target, path)[0] or "")
            for target in targets
        )
        return list(dict.fromkeys(d for d in found if d and d is not origin))


def follow_links(decisions: list[Decision], resolver: Callable[[], Resolver]) -> None:
    """Decision records name their successors."""
    records = DecisionRecords(decisions, resolver)
    named = records.named
    for decision in records.by_path.values():
        finding = decision.finding
        if decision.status == "superseded":
            for later in named(finding.replaced_by, decision)[:1]:
                later.supersede(decision)
        if finding.status in ("accepted", "superseded"):  # a proposal replaces nothing yet
            for earlier in named(finding.replaces, decision):
                if not earlier.outlasts(decision):
                    decision.supersede(earlier)
        decision.related = named(finding.amended_by, decision)


def relate(decisions: list[Decision]) -> None:
    index = _Index(decision.terms for decision in decisions)
    for place, decision in enumerate(decisions):
        later = [
            other
            for other in (
                decisions[p] for p in index.like(telling(decision.terms), 0.65) if p > place
            )
            if other not in (decision.successor, *decision.may_be_replaced_by, *decision.related)
            and decision.date
            and other.date
            and share_project(decision.record, other.record)
        ]
        decision.related += later[:_MAX_SHOWN]
