"""The topics, projects and periods that can have an article, each with its entries."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from whywiki.config import Settings
from whywiki.errors import WhywikiError
from whywiki.knowledge.articles.entries import (
    COMMIT,
    OF_WORK,
    QUESTION,
    REQUEST,
    ArticleEntry,
    decision_entry,
    episode_entry,
    remark_entry,
    weightiest_first,
)
from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.timeline import LEVELS, Level, period_of, periods
from whywiki.knowledge.topics.discovery import Topic
from whywiki.knowledge.topics.names import topic_key
from whywiki.model import Record
from whywiki.vault.articles import Source
from whywiki.vault.findings import letters
from whywiki.vault.reflections.model import is_reflections
from whywiki.vault.summaries import Lens

_REMARKS_PER_ASPECT = 2  # from one record
# Decisions and episodes that make a page worth an article. One with fewer is quickly read as it is.
_FEWEST = {"project": 2, "topic": 4, "hours": 20, "day": 15, "week": 12}
_FEWEST_IN_A_LONG_PERIOD = 3
_MOST_OF_IT = 0.8  # the share of a period's entries at which a shorter one tells the same story
_DIGEST_DIGITS = 16
_QUOTATIONS_IN_A_SUMMARY = 24


@dataclass(eq=False)
class Subject:
    url: str
    name: str
    entries: list[ArticleEntry]  # oldest first
    topic: Topic | None = None
    level: Level | None = None

    @property
    def kind(self) -> str:
        return self.level or ("project" if self.topic and self.topic.is_project else "topic")

    @cached_property
    def digest(self) -> str:
        """A hash that changes with the entries' words and standing, and not with ids or zones."""
        said = [f"{s.role} {letters(s.text)}" for entry in self.entries for s in entry.sources]
        said += [f"{entry.title} {entry.annotation}" for entry in self.entries]
        return hashlib.sha256("\n".join(sorted(said)).encode()).hexdigest()[:_DIGEST_DIGITS]

    def quotations(self, lens: Lens) -> list[Source]:
        """Return the few lines that a short summary is written from."""
        found: dict[str, Source] = {}
        for entry in weightiest_first(self.entries):
            for source in entry.sources:
                is_quoted = source.role not in (QUESTION, REQUEST, COMMIT)
                if is_quoted and (source.role in OF_WORK) == (lens == "work"):
                    found.setdefault(source.text, source)
        return list(found.values())[:_QUOTATIONS_IN_A_SUMMARY]


class Subjects:
    """Each subject is worked out when it is first asked for."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        self.graph, self._settings = graph, settings
        self._topics = {topic.url: topic for topic in graph.topics}
        self.at = cache(self._at)
        self._entries_in = cache(self._read_entries)
        self._periods = cache(self._find_periods)

    def of_kind(self, kind: str) -> Iterator[Subject]:
        """Yield the projects and topics, largest first, or one level's periods, newest first."""
        if kind == "topic":
            topics = sorted(self.graph.topics, key=lambda topic: not topic.is_project)
            yield from filter(None, (self.at(topic.url) for topic in topics))
        for level in LEVELS:
            if level == kind:
                yield from self._periods(level).values()

    def named(self, names: Iterable[str]) -> list[Subject]:
        """Find subjects by a topic's name, a period such as 2026-W15, or a page's URL."""
        topics = self.graph.topics
        known = {key: topic.url for topic in topics for key in (*topic.spellings, topic.key)}
        known |= {url.split("/")[1].lower(): url for url in self._pages}
        found = []
        for name in names:
            last = name.rstrip("/").rpartition("/")[2].lower()
            url = known.get(name.lower()) or known.get(topic_key(name)) or known.get(last)
            if not url:
                raise WhywikiError(
                    f"No topic or period is called {name!r}. See `whywiki topics`, or write a "
                    "period as 2026-04, 2026-W15 or 2026-04-08."
                )
            found.append(self.at(url))
        return list(filter(None, found))

    def digest_at(self, url: str) -> str | None:
        """Return a page's digest, even if it has no entry, or None if there is no such page."""
        if url not in self._pages:
            return None
        return (self.at(url) or Subject(url, "", [])).digest

    @cached_property
    def _pages(self) -> dict[str, None]:
        urls = (period.url for level in LEVELS for period in periods(self.graph.history, level))
        return dict.fromkeys((*self._topics, *urls))

    def within(self, period: Subject) -> Iterator[Subject]:
        """Yield the shorter periods that share an entry with this one, the longest first."""
        for level in reversed(LEVELS[: LEVELS.index(period.level)] if period.level else []):
            yield from self._sharing(period.entries, level)

    def is_worth_an_article(self, subject: Subject) -> bool:
        """Tell whether it has enough to say that no other period's article would say as well.

        Where periods tell the same story, the one nearest to a month tells it.
        """
        entries, level = subject.entries, subject.level
        if subject.topic and subject.topic.is_pinned:
            return True
        count = sum(not entry.is_remark for entry in entries)
        if count < _FEWEST.get(subject.kind, _FEWEST_IN_A_LONG_PERIOD):
            return False
        if level is None or level == "month":
            return True
        rank = LEVELS.index(level)
        if rank > LEVELS.index("month"):
            return max(_counted(entries, LEVELS[rank - 1]).values()) < _MOST_OF_IT * len(entries)
        around = sum(len(longer.entries) for longer in self._sharing(entries, LEVELS[rank + 1]))
        return len(entries) < _MOST_OF_IT * around

    def _sharing(self, entries: list[ArticleEntry], level: Level) -> list[Subject]:
        """Return the periods of a level that hold any of the entries, and have a page.

        A period in which nobody spoke has no page, though it may have a commit.
        """
        known = self._periods(level)
        return [known[key] for key in _counted(entries, level) if key in known]

    def _at(self, url: str) -> Subject | None:
        """Return the subject of a page, or None if it has no entry."""
        if topic := self._topics.get(url):
            entries = _in_order(e for r in self.graph.members(topic) for e in self._about(topic, r))
            return Subject(url, topic.name, entries, topic) if entries else None
        folder, _, key = url.rstrip("/").partition("/")
        found = (self._periods(level).get(key) for level in LEVELS if folder == "timeline")
        return next(filter(None, found), None)

    def _find_periods(self, level: Level) -> dict[str, Subject]:
        with_pages = {period.key: period.url for period in periods(self.graph.history, level)}
        found = defaultdict(list)
        for record in self.graph.records:
            for entry in self._entries_in(record.id):
                if entry.moment:
                    found[period_of(entry.moment, level)].append(entry)
        return {
            key: Subject(url, key, _in_order(found[key]), level=level)
            for key, url in with_pages.items()
            if key in found
        }

    def _about(self, topic: Topic, record: Record) -> Iterator[ArticleEntry]:
        graph = self.graph
        is_whole = record.id in topic.filed and len(graph.episodes_of(record)) <= 1
        for entry in self._entries_in(record.id):
            if entry.decision:
                is_about = topic in graph.topics_of_decision(entry.decision)
            else:
                words = "\n".join([entry.title, *(source.text for source in entry.sources)])
                is_about = is_whole or topic.is_named_in(words)
            if topic.is_project or is_about:
                yield entry

    def _read_entries(self, record_id: str) -> list[ArticleEntry]:
        graph, zone = self.graph, self._settings.zone
        record = graph.by_id[record_id]
        if is_reflections(record):
            return []
        decisions = [d for d in graph.decisions_of.get(record_id, []) if d.record is record]
        entries = [decision_entry(decision, zone) for decision in decisions]
        said = [letters(source.text) for entry in entries for source in entry.sources]
        for entry in self._other_entries(record):
            new = [s for s in entry.sources if not any(letters(s.text) in old for old in said)]
            said += [letters(source.text) for source in new]
            entries.append(replace(entry, sources=new))
        if hidden := graph.decision_log.hidden:  # a line that repeats one would hide the article
            for entry in entries:
                entry.sources = [
                    source
                    for source in entry.sources
                    if not hidden.covers(graph.by_id[source.record], source.anchor, source.text)
                ]
        return [entry for entry in entries if entry.sources]

    def _other_entries(self, record: Record) -> Iterator[ArticleEntry]:
        lenses = self._settings.lenses
        is_work = record.kind in lenses.outcome and record.kind not in lenses.why
        for episode in filter(_has_content, self.graph.episodes_of(record)):
            yield episode_entry(episode, self.graph, self._settings.zone, is_work=is_work)
        taken: Counter[str] = Counter()
        has_decisions = record.id in self.graph.decisions_of
        for quote in self.graph.gists[record.id].quotes:
            taken[quote.aspect] += 1
            # A loose remark on why may argue for an option that was then turned down.
            is_loose = quote.aspect == "why" and has_decisions
            if taken[quote.aspect] <= _REMARKS_PER_ASPECT and not is_loose:
                yield remark_entry(record, quote)


def _has_content(episode: Episode) -> bool:
    return bool(episode.result or episode.commits or episode.written_by)


def _in_order(entries: Iterable[ArticleEntry]) -> list[ArticleEntry]:
    return sorted(entries, key=lambda entry: (entry.moment, entry.record.id))


def _counted(entries: Iterable[ArticleEntry], level: Level) -> Counter[str]:
    return Counter(filter(None, (period_of(entry.moment, level) for entry in entries)))
