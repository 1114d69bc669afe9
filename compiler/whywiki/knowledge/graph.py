"""The whole vault at once: its records, their topics, and the links between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from whywiki.knowledge.decisions.curate import Curation
from whywiki.knowledge.decisions.log import Log, compile_log
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.gist import Gist
from whywiki.knowledge.links import Resolver
from whywiki.knowledge.quotes import Lens, Quote
from whywiki.knowledge.topics import Topic, find_topics
from whywiki.model import Record

Cited = tuple[Record, Quote]


class Graph:
    def __init__(
        self,
        records: list[Record],
        gists: Mapping[str, Gist],
        attachments: Iterable[str] = (),
        curation: Curation | None = None,
    ) -> None:
        self.records = sorted(records, key=lambda record: record.date or "", reverse=True)
        self.by_id = {record.id: record for record in self.records}
        self.by_path = {record.path: record for record in records}
        self.gists = {record_id: gists[record_id] for record_id in self.by_id}
        self._attachments, self._curation = attachments, curation or Curation()
        self.topics = find_topics(self.gists)
        self.topics_of: defaultdict[str, list[Topic]] = defaultdict(list)
        for topic in self.topics:
            for record_id in topic.record_ids:
                self.topics_of[record_id].append(topic)

    @cached_property
    def decision_log(self) -> Log:
        findings = {record_id: gist.findings for record_id, gist in self.gists.items()}
        return compile_log(self.by_id, findings, lambda: self.resolver, self._curation)

    @property
    def decisions(self) -> list[Decision]:
        """Newest first."""
        return self.decision_log.decisions

    @cached_property
    def decisions_of(self) -> Mapping[str, list[Decision]]:
        """By the id of each record that states or repeats them, in the order they were made."""
        found = defaultdict(list)
        for decision in reversed(self.decisions):
            for record_id in dict.fromkeys(source.record.id for source in decision.sources):
                found[record_id].append(decision)
        return found

    @cached_property
    def resolver(self) -> Resolver:
        aliases = ((alias, record.path) for record in self.records for alias in record.aliases)
        return Resolver([*self.by_path, *self._attachments], aliases)

    @cached_property
    def backlinks(self) -> Mapping[str, list[Record]]:
        sources = defaultdict(list)
        for record in self.records:
            links = self.gists[record.id].links
            for path in dict.fromkeys(self.resolver.resolve(to, record.path)[0] for to in links):
                if path in self.by_path and path != record.path:
                    sources[self.by_path[path].id].append(record)
        return sources

    @cached_property
    def children(self) -> Mapping[str | None, list[Record]]:
        found = defaultdict(list)
        for record in self.records:
            found[record.parent_id].append(record)
        return found

    def topics_among(self, records: Iterable[Record]) -> list[tuple[Topic, int]]:
        """The topics of these records, with how many of them each has, most first."""
        topics = [topic for record in records for topic in self.topics_of[record.id]]
        by_key = {topic.key: topic for topic in topics}
        return [(by_key[key], n) for key, n in Counter(t.key for t in topics).most_common()]

    def highlights(
        self, records: Iterable[Record], lens: Lens, limit: int, topic: Topic | None = None
    ) -> list[Cited]:
        """The best quotation of the best `limit` records, newest first and none twice."""
        best: dict[str, Cited] = {}
        for record in records:
            gist = self.gists[record.id]
            quotes = [quote for quote in gist.quotes if quote.lens == lens]
            if topic:
                phrase = gist.phrases[topic.key]
                name = phrase.name.casefold()
                naming = [quote for quote in quotes if name in quote.text.casefold()]
                quotes = naming or (quotes if phrase.in_title or phrase.is_tag else [])
            if quotes:
                best[quotes[0].text] = record, quotes[0]  # a repeat is credited to the oldest
        chosen = sorted(best.values(), key=lambda cited: -int(cited[1].score))[:limit]
        # A line with no cue is better than an empty page, and worse than a short one.
        chosen = [cited for place, cited in enumerate(chosen) if cited[1].score or place < 2]
        return sorted(chosen, key=lambda cited: cited[0].date or "", reverse=True)
