"""The quotations of a topic's or a period's page, as the sources of a model's summary."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.graph import Graph
from whywiki.model import Record
from whywiki.site.pages.page import Item, Page
from whywiki.text.markup import plain
from whywiki.vault.summaries import DECIDED_AGAINST, NOT_CHOSEN, Lens, Source

_PER_PAGE = 24  # for each lens
_PER_PART = 3  # of one decision
_MAX_CHARS = 600
_ASPECTS: dict[str, tuple[Lens, str]] = {
    "why": ("why", "remark"),
    "outcome": ("work", "result"),
    "failure": ("work", "failure"),
    "lesson": ("work", "lesson"),
    "open": ("work", "left open"),
}
_CHOICES = {
    "accepted": "decision",
    "rejected": DECIDED_AGAINST,
    "proposed": "proposal",
    "superseded": "decision, since replaced",
}
_PARTS = {"reasons": "its reason", "rejected": NOT_CHOSEN}


class Sources:
    def __init__(self, graph: Graph, load: Callable[[str], Record]) -> None:
        self._graph, self._load = graph, lru_cache(64)(load)
        self._selected = cache(self._selected_from)
        self._decisions = {decision.url: decision for decision in graph.decisions}

    def of(self, page: Page, lens: Lens) -> list[Source]:
        """In the page's order, and without digests."""
        items = (item for section in page.sections for item in section.items)
        found: dict[str, Source] = {}
        for source in (s for item in items for own, s in self._in(item) if own == lens):
            found.setdefault(source.text, source)
        return [s for s in found.values() if len(s.text) <= _MAX_CHARS][:_PER_PAGE]

    def record_of(self, source: Source) -> Record | None:
        """None if it is withheld, filtered or gone."""
        return self._graph.by_id.get(source.url.removeprefix("records/").partition("/")[0])

    def digest(self, source: Source) -> str | None:
        """It survives the session's growing, and no edit up to the quoted turn."""
        record, anchor = self.record_of(source), source.url.partition("#")[2]
        digest = hashlib.sha256()
        for turn in self._load(record.id).turns if record else ():
            digest.update(turn.text.encode())
            if turn.anchor == anchor:
                return digest.hexdigest()[:16]
        return None

    def is_there(self, source: Source) -> bool:
        """Its record is read only if the line is no longer one that a page could quote."""
        record = self.record_of(source)
        hidden, anchor = self._graph.decision_log.hidden, source.url.partition("#")[2]
        if record is None or hidden.covers(record, anchor, source.text):
            return False
        return (source.url, source.text) in self._selected(
            record.id
        ) or source.digest == self.digest(source)

    def _selected_from(self, record_id: str) -> set[tuple[str, str]]:
        graph, url = self._graph, self._graph.by_id[record_id].url
        lines = {(f"{url}#{quote.anchor}", quote.text) for quote in graph.gists[record_id].quotes}
        lines |= {(f"{url}#{e.anchor}", e.text) for e in graph.changelog.of_record[record_id]}
        decisions = graph.decisions_of.get(record_id, [])
        return lines | {(s.url, s.text) for decision in decisions for s in _of_decision(decision)}

    def _in(self, item: Item) -> Iterator[tuple[Lens, Source]]:
        if decision := self._decisions.get(item.link.url):
            yield from (("why", source) for source in _of_decision(decision))
        elif item.quote and (record := self.record_of(Source(item.quote.url, "", ""))):
            for event in self._graph.changelog.of_record[record.id]:
                if event.text == item.quote.text and event.kind in _ASPECTS:
                    lens, role = _ASPECTS[event.kind]
                    yield lens, Source(item.quote.url, role, event.text)


def _of_decision(decision: Decision) -> Iterator[Source]:
    for part, role in {"choice": _CHOICES[decision.status], **_PARTS}.items():
        for record, excerpt in decision.quoted(part)[:_PER_PART]:
            yield Source(f"{record.url}#{excerpt.anchor}", role, plain(excerpt.text))


def are_same(stored: list[Source], current: list[Source]) -> bool:
    return {(s.url, s.role, s.text) for s in stored} == {(s.url, s.role, s.text) for s in current}
