"""Giving people the last word: the wiki's own entries, and those that came with exports."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, tzinfo
from typing import NamedTuple

from whywiki.knowledge.decisions.added import NotSaid, quoted_finding
from whywiki.knowledge.decisions.correction import Correction
from whywiki.knowledge.decisions.hiding import Hidden
from whywiki.knowledge.decisions.locating import Recover, Trace, trace
from whywiki.knowledge.decisions.model import Decision, OwnWords
from whywiki.knowledge.decisions.naming import Name, Passage, ids_of, mark_of
from whywiki.knowledge.decisions.overlap import Words, passages_of
from whywiki.model import Record
from whywiki.vault.curation import CurationEntry

_LINKING = ("merge", "supersede")


class Applied(NamedTuple):
    """An entry that took effect, with the decisions that it turned out to mean."""

    entry: CurationEntry
    decisions: list[Decision]


class Curation(NamedTuple):
    corrections: Sequence[Correction] = ()  # those of exports first, so that the wiki's own win
    load: Callable[[str], Record] | None = None  # a record with its turns, by its id
    zone: tzinfo = UTC
    recover: Recover | None = None
    unread: frozenset[str] = frozenset()  # records whose corrections cannot be read


class Curator:
    """Applies the corrections. `compile_log` gives the order of the steps."""

    def __init__(self, curation: Curation, records: Mapping[str, Record]) -> None:
        self._curation, self._records = curation, records
        self._traces: dict[Name, Trace] = {}
        self._meant: dict[Name, Decision] = {}
        self._quoted: dict[tuple[str, str], Decision] = {}  # by a record's id and its words
        self._sources: list[Decision] = []
        self.hidden = Hidden()
        self.dismissed: set[Decision] = set()
        self.applied: list[Applied] = []
        self.stale: list[tuple[int, str]] = []  # a line's number, and what is wrong

    def _corrections(self, *actions: str) -> list[Correction]:
        return [c for c in self._curation.corrections if c.entry.action in actions]

    def _report(self, correction: Correction, cause: str) -> None:
        if correction.scope is None:  # an author is told at home
            self.stale.append((correction.entry.line, cause))

    def choose(self, found: list[Decision]) -> list[Decision]:
        """Return the sure findings, with those that an entry names or adds."""
        found = [*found, *{d.id: d for d in self._added()}.values()]
        naming = [c for c in self._curation.corrections if c.entry.action != "add"]
        if naming:
            names = dict.fromkeys(name for correction in naming for name in correction.names)
            self._traces = trace(names, found, self._curation.recover)
        for correction in naming:
            for name in correction.names:
                if not self._traces[name].passages:
                    self._report(correction, f"no decision has the id {name}")
                    break
                if correction.entry.action not in ("hide", "dismiss") and name not in self._meant:
                    self._find_meant(name, found, correction.scope)
        named = {d for traced in self._traces.values() for d in traced.named}
        named.update(self._meant.values())
        found = list(dict.fromkeys([*found, *self._meant.values()]))
        self._dismiss()
        chosen = (d for d in found if not d.finding.is_doubtful or d in named)
        self._sources = [d for d in chosen if d not in self.dismissed]
        return list(self._sources)

    def _dismiss(self) -> None:
        """Keep findings out of the log and the queue. Their words stay, unlike a hidden one's."""
        confirms = self._corrections("confirm")
        confirmed = {self._meant.get(c.names[0]) for c in confirms if not c.scope}
        hidden = {d for c in self._corrections("hide") for d in self._traces[c.names[0]].named}
        for entry, names, _ in self._corrections("dismiss"):
            for decision in self._traces[names[0]].named:
                if decision not in confirmed and decision not in hidden:
                    self.dismissed.add(decision)
                    self.applied.append(Applied(entry, [decision]))

    def _added(self) -> Iterator[Decision]:
        for correction in self._corrections("add"):
            entry, record_id = correction.entry, correction.names[0].record_id
            if record_id not in self._records:
                self._report(correction, f"no record has the id {record_id}")
                continue
            try:
                decision = self._quoting(record_id, entry.quote, entry.reason)
            except NotSaid as error:
                self._report(correction, f"record {record_id} does not say {error.args[0]!r}")
                continue
            finding, seed = decision.finding, f"added {entry.quote}"
            finding.id, *finding.other_ids = ids_of(decision.record, seed)
            finding.mark = mark_of(decision.record.written_project, seed)
            decision.title = finding.title = entry.title or finding.title
            decision.is_confirmed = True
            self.applied.append(Applied(entry, [decision]))
            yield decision

    def _quoting(self, record_id: str, quote: str, reason: str = "") -> Decision:
        load = self._curation.load or self._records.__getitem__
        finding = quoted_finding(load(record_id), quote, reason, self._curation.zone)
        return Decision(self._records[record_id], finding, finding.title, "accepted")

    def _find_meant(self, name: Name, found: list[Decision], scope: frozenset[str] | None) -> None:
        """The finding with the name, else one that overlaps its words, else the words alone."""
        named, passages = self._traces[name]
        homes = {passage.record_id for passage in passages}
        candidates = named or list(filter(Words(passages, scope).cover, found))
        if candidates:
            self._meant[name] = min(
                candidates,
                key=lambda d: (d.record.id not in homes, d.finding.is_doubtful, d.date or ""),
            )
            return
        for passage in passages:
            if passage.record_id in self._records and passage.anchor:
                said = (passage.record_id, passage.text)
                try:
                    quoted = self._quoting(*said)
                except NotSaid:  # the words are in a private span
                    continue
                # An author's entry and the team's name the same words in different ways.
                self._meant[name] = self._quoted.setdefault(said, quoted)
                return

    def apart(self) -> dict[Decision, object]:
        """Give a key to what an author has corrected, so that it joins no other author's repeat."""
        keys: dict[Decision, object] = {}
        changed: defaultdict[frozenset[str], list[Passage]] = defaultdict(list)
        for _, names, scope in self._corrections("retitle", "annotate", "weigh", *_LINKING):
            if scope and (meant := self._meant.get(names[0])):
                changed[scope] += passages_of(meant)
        for scope, passages in changed.items():
            keys |= dict.fromkeys(filter(Words(passages, scope).cover, self._sources), scope)
        return keys | dict.fromkeys(self.hidden.decisions, "hidden")

    def hide_for_authors(self) -> None:
        """Apply the hides that came with exports, less what the wiki's own file confirms."""
        confirmed = [
            self._meant.get(c.names[0]) for c in self._corrections("confirm") if not c.scope
        ]
        hides: defaultdict[frozenset[str], list[Trace]] = defaultdict(list)
        for _, names, scope in self._corrections("hide"):
            if scope:
                hides[scope].append(self._traces[names[0]])
        for scope, traces in hides.items():
            kept = [d for d in confirmed if d and d.record.id in scope]
            self.hidden.add(traces, self._sources, scope, kept)

    def hide(self, decisions: list[Decision]) -> None:
        """Apply the wiki's own hides, to decisions whose repeats and merges are known."""
        if traces := [self._traces[c.names[0]] for c in self._corrections("hide") if not c.scope]:
            self.hidden.add(traces, decisions)

    def protect(self) -> None:
        """Say what no rule or model may replace: what `stands`, and a `supersede`'s successor."""
        for entry, names, _ in self._corrections("stands", "supersede"):
            meant = [self._meant[name] for name in names if name in self._meant]
            if len(meant) == len(names):
                standing, other = meant if entry.action == "stands" else reversed(meant)
                standing.stands_despite.append(other)

    def apply(self, decisions: list[Decision], *actions: str) -> list[Decision]:
        """Return what is left. A repeat stands for the decision that it repeats."""
        heads = {source: decision for decision in decisions for source in decision.sources}
        overruled = {
            heads.get(self._meant[name])
            for correction in self._corrections(*_LINKING, "stands")
            for name in correction.names
            if correction.scope is None and name in self._meant
        }
        gone: set[Decision] = set()
        for correction in self._corrections(*actions):
            entry, names, scope = correction
            sources = [self._meant[name] for name in names if self._meant.get(name) in heads]
            if len(sources) < len(names):
                continue
            decision, other = heads[sources[0]], heads[sources[-1]]
            if scope and decision.record.id not in scope:
                continue
            if scope and entry.action in _LINKING and decision in overruled:
                continue
            if entry.action == "merge" and decision is not other:
                heads |= dict.fromkeys(decision.sources, other)
                other.repeats += decision.sources
                gone.add(decision)
                for source in decision.sources:
                    source.is_merged = True
            elif entry.action == "confirm":
                decision.is_confirmed = True
                decision.status = "accepted" if decision.status == "proposed" else decision.status
            elif entry.action == "annotate":
                _annotate(decision, entry, decision.record.value("author") if scope else None)
            elif entry.action == "weigh":
                decision.given_weight = "major" if entry.weight == "major" else "minor"
            elif entry.action == "retitle":
                decision.title = entry.to
            elif entry.action == "supersede" and not other.supersede(decision):
                self._report(correction, f"{entry.subject} would supersede itself")
                continue
            self.applied.append(Applied(entry, sources))
        return [decision for decision in decisions if decision not in gone]


def _annotate(decision: Decision, entry: CurationEntry, author: str | None) -> None:
    for part, text in {"reasons": entry.reason, "outcome": entry.outcome}.items():
        if text:
            decision.own_words[part] = OwnWords(text, author)
