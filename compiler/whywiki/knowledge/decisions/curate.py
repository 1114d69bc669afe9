"""Giving people the last word."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, tzinfo
from typing import NamedTuple

from whywiki.knowledge.decisions.model import Decision, Excerpt, Finding, Settler, decision_id
from whywiki.knowledge.decisions.titles import title_of
from whywiki.model import SPOKEN, Record
from whywiki.text.markup import plain
from whywiki.vault.curation import Entry
from whywiki.vault.dates import parse_day

_SETTLERS: dict[str, Settler] = {"user": "person", "assistant": "agent"}


class Curation(NamedTuple):
    entries: Sequence[Entry] = ()
    load: Callable[[str], Record] | None = None  # a record with its turns, by its id
    zone: tzinfo = UTC


class Curator:
    """Applies the entries, and notes in `stale` each one that no longer matches."""

    def __init__(self, curation: Curation) -> None:
        self._curation = curation
        self.named = {i for e in curation.entries for i in (e.subject, e.into, e.by) if i}
        self._hidden: set[str] = set()
        self.stale: list[tuple[int, str]] = []  # a line's number, and what is wrong

    def added(self, records: Mapping[str, Record]) -> Iterator[Decision]:
        for entry in self._curation.entries:
            if entry.action != "add" or not self._curation.load:
                continue
            if entry.subject not in records:
                self.stale.append((entry.line, f"no record has the id {entry.subject}"))
            elif finding := self._quoted(entry, self._curation.load(entry.subject)):
                yield Decision(records[entry.subject], finding, finding.title, "accepted", True)

    def _quoted(self, entry: Entry, record: Record) -> Finding | None:
        """Words copied from a page have lost their Markdown marks, so compare without them."""
        turns = [turn for turn in record.turns if turn.role in SPOKEN]
        wanted = list(filter(None, (entry.quote, entry.reason)))
        homes = [next((t for t in turns if plain(w) in plain(t.text)), None) for w in wanted]
        if not all(homes) or not homes[0]:
            missing = wanted[homes.index(None)]
            self.stale.append((entry.line, f"record {record.id} does not say {missing!r}"))
            return None
        excerpts = [Excerpt(w, t.anchor) for w, t in zip(wanted, homes, strict=True) if t]
        time = homes[0].time
        return Finding(
            id=decision_id(record, f"added {entry.quote}"),
            rule="added",
            title=entry.title or title_of(entry.quote),
            settled_by=_SETTLERS.get(homes[0].role, "writer"),
            date=(time and parse_day(time, self._curation.zone)) or record.date,
            time=time,
            anchor=homes[0].anchor,
            choice=excerpts[:1],
            reasons=excerpts[1:],
        )

    def apply(self, decisions: list[Decision], actions: Sequence[str]) -> list[Decision]:
        """Return what is left. The id of a repeat stands for the decision that it repeats."""
        by_id = {i: d for d in decisions for i in _ids_of(d)} | {d.id: d for d in decisions}
        gone: set[Decision] = set()
        for entry in self._curation.entries:
            if entry.action not in actions:
                continue
            ids = list(filter(None, (entry.subject, entry.into, entry.by)))
            if unknown := [named for named in ids if named not in by_id]:
                if unknown[0] not in self._hidden:
                    self.stale.append((entry.line, f"no decision has the id {unknown[0]}"))
                continue
            decision, other = by_id[ids[0]], by_id[ids[-1]]
            if entry.action == "merge" and decision is not other:
                by_id |= dict.fromkeys(_ids_of(decision), other)
                other.repeats += decision.sources
                gone.add(decision)
            elif entry.action == "hide":
                gone.add(decision)
                self._hidden |= set(_ids_of(decision))
            elif entry.action == "confirm":
                decision.is_confirmed = True
                decision.status = "accepted" if decision.status == "proposed" else decision.status
            elif entry.action == "retitle":
                decision.title = entry.to
            elif entry.action == "supersede" and not other.supersede(decision):
                self.stale.append((entry.line, f"{entry.subject} would supersede itself"))
        return [decision for decision in decisions if decision not in gone]


def _ids_of(decision: Decision) -> list[str]:
    return [found for source in decision.sources for found in source.finding.ids]
