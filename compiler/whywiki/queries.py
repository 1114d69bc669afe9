"""The questions that the command line and the MCP server both put to a wiki."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote

from whywiki.errors import WhywikiError
from whywiki.model import KINDS, Record, Turn
from whywiki.vault.docs_files import authored_pages
from whywiki.wiki import Wiki
from whywiki.wiki.search_index import index_shelves

if TYPE_CHECKING:
    from whywiki.knowledge.decisions.model import Decision
    from whywiki.knowledge.decisions.review import Doubt
    from whywiki.knowledge.episodes.model import Episode
    from whywiki.knowledge.topics.discovery import Topic
    from whywiki.search.document import Document
    from whywiki.search.engine import Results
    from whywiki.search.index import Index
    from whywiki.site.pages.page import Page

T = TypeVar("T")
Test = Callable[[T], bool]
Filters = Sequence[tuple[str, str]]  # a name, such as `kind` or `from`, and a value

_DAY_OR_MONTH = re.compile(r"(\d{4})(?:[-/.年](0?[1-9]|1[0-2])(?:[-/.月](\d\d?))?)?[年月日]?")
_PERIODS = "2026-04-08_06, 2026-04-08, 2026-W15, 2026-04, 2026-Q2 or 2026-H1"


class Queries:
    def __init__(self, wiki: Wiki) -> None:
        self.wiki = wiki

    def records(self, kinds: Sequence[str] = ()) -> list[Record]:
        """List the records of these kinds, or of all, newest first."""
        self._check_kinds(kinds)
        records = (record for record in self.wiki.records if not kinds or record.kind in kinds)
        return sorted(records, key=lambda record: record.date or "", reverse=True)

    def record(self, name: str) -> Record:
        """Load a record with its turns, by its id, its session's id, its path or its URL."""
        names = {name, _page_url(name)}
        for record in self.wiki.records:
            if names & {record.id, record.session_id, record.path, record.shown_path, record.url}:
                return self.wiki.load(record.id)
        raise WhywikiError(f"No record has the id {name!r}. A search shows the ids.")

    def search(
        self, text: str, *, limit: int, lens: str, filters: Filters = (), sort: str = "relevance"
    ) -> Results:
        from whywiki.search import engine

        filters = self.checked(filters)
        return engine.search(self._index, text, limit=limit, lens=lens, filters=filters, sort=sort)

    def decision(self, name: str) -> Decision:
        """Find a decision by its URL, its id, or the id of a repeat or a restatement."""
        if found := self._decisions.get(_page_url(name).removeprefix("decisions/")[:-1]):
            return found
        raise WhywikiError(f"No decision has the id {name!r}. `whywiki decisions` lists them.")

    def decisions(self, text: str = "", filters: Filters = ()) -> list[Decision]:
        """List those that match `text`, best first, or with no text, as the log lists them."""
        from whywiki.knowledge.decisions.standing import in_log_order

        found = in_log_order(self.wiki.graph.decisions)
        if text.strip():
            from whywiki.search import engine

            by_url = {decision.url: decision for decision in found}
            pages = engine.search(
                self._index, text, limit=0, lens="why", page_limit=len(found)
            ).pages
            found = [by_url[page.url.partition("#")[0]] for page in pages]
        return self._filtered(found, filters, self._decision_fits)

    def doubts(self, filters: Filters = ()) -> list[Doubt]:
        """The review queue, most important first."""
        from whywiki.knowledge.decisions.review import review_queue

        queue = review_queue(self.wiki.graph)
        wanted = set(
            self._filtered([doubt.decision for doubt in queue], filters, self._decision_fits)
        )
        return [doubt for doubt in queue if doubt.decision in wanted]

    def episodes(self, record: str | None, filters: Filters = ()) -> list[Episode]:
        """List the episodes of one record or of all, by `project`, `from` and `to`."""
        graph = self.wiki.graph
        found = graph.episodes_of(self.record(record)) if record else graph.episodes
        return self._filtered(found, filters, self._episode_fits)

    def _filtered(
        self, found: list[T], filters: Filters, test_for: Callable[[str, str], Test[T]]
    ) -> list[T]:
        """Keep what meets one of the values given for each filter."""
        filters = self.checked(filters)
        for name in dict(filters):
            tests = [test_for(name, value) for other, value in filters if other == name]
            found = [item for item in found if any(test(item) for test in tests)]
        return found

    def topic(self, name: str) -> Topic:
        """Find a topic by any of its spellings, or its URL."""
        from whywiki.knowledge.topics.names import topic_key

        topics, key = self.wiki.graph.topics, topic_key(name)
        for topic in topics:
            if key == topic.key or key in topic.spellings or _page_url(name) == topic.url:
                return topic
        names = {topic.key: topic.name for topic in topics}
        near = [other for other in names if key in other] + get_close_matches(key, names)
        advice = ", ".join(names[other] for other in list(dict.fromkeys(near))[:5])
        advice = f"Did you mean {advice}?" if advice else "Search for it instead."
        raise WhywikiError(f"No topic is called {name!r}. {advice}")

    def period(self, key: str) -> Page:
        """The timeline's page for a period. With no key, for the newest week."""
        from whywiki.knowledge.timeline import period_of

        history = self.wiki.graph.history
        if not history:
            raise WhywikiError("No record has a date.")
        key = _iso(key) or key.strip().upper()
        if not key:
            key = str(period_of(str(self.wiki.graph.present.day), "week"))
        if page := self.page(f"timeline/{key}/"):
            return page
        raise WhywikiError(
            f"No record is from {key!r}. Records run from {history[-1].moment[:10]} to "
            f"{history[0].moment[:10]}, and a period is written like {_PERIODS}."
        )

    def page(self, url: str) -> Page | None:
        """A compiled page other than a record's."""
        from whywiki.wiki.parts import parts_at

        url = _page_url(url)
        folder, _, name = url[:-1].partition("/")
        if folder == "decisions" and name in self._decisions:
            url = self._decisions[name].url
        pages = (page for part in parts_at(url) for page in self.wiki.pages_of(part))
        return next((page for page in pages if page.url == url), None)

    def authored_page(self, url: str) -> Document | None:
        """A page in docs_dir, masked and withheld as a search sees it."""
        from whywiki.site.pages.search_documents import authored_document
        from whywiki.vault.privacy.masking import masker_of

        url = url.partition("#")[0]
        file = authored_pages(self.wiki.project).get(url)
        mask = masker_of(self.wiki.project.settings)
        return next(authored_document(url, file, mask), None) if file else None

    @cached_property
    def _decisions(self) -> dict[str, Decision]:
        sources = [(s, d) for d in self.wiki.graph.decisions for s in d.sources]
        # An earlier release may have named a decision after one of its restatements.
        restated = {name: d for source, d in sources for name in source.finding.other_ids}
        return restated | {name: d for s, d in sources for name in (s.id, s.finding.id)}

    @cached_property
    def _index(self) -> Index:
        from whywiki.search.index import Index

        return Index(index_shelves(self.wiki))

    def checked(self, filters: Filters) -> Filters:
        """Spell out the filters' dates. Refuse a slip, which would match nothing or everything."""
        self._check_kinds([value for name, value in filters if name == "kind"])
        checked = []
        for name, value in filters:
            day = _iso(value) if name in ("from", "to") else value
            if day is None:
                raise WhywikiError(f"{value!r} is no day or month. Write 2026-04-08 or 2026-04.")
            checked.append((name, day))
        return checked

    def _check_kinds(self, kinds: Sequence[str]) -> None:
        known = dict.fromkeys([*KINDS, *(r.kind for r in self.wiki.records)] if kinds else ())
        if unknown := [kind for kind in kinds if kind not in known]:
            raise WhywikiError(f"No kind is called {unknown[0]!r}. Choose from {', '.join(known)}.")

    def _project_fits(self, wanted: str) -> Test[str | None]:
        from whywiki.knowledge.topics.names import topic_key

        renames = {topic_key(old): new for old, new in self.wiki.graph.former_projects.items()}
        key = topic_key(renames.get(topic_key(wanted), wanted))
        return lambda project: topic_key(project or "") == key

    def _episode_fits(self, name: str, value: str) -> Test[Episode]:
        graph = self.wiki.graph
        if name == "project":
            fits = self._project_fits(value)
            return lambda episode: fits(graph.by_id[episode.record_id].value("project"))
        return lambda episode: _day_fits(graph.day_of(episode), name, value)

    def _decision_fits(self, name: str, value: str) -> Test[Decision]:
        from whywiki.knowledge.decisions.model import STATUSES

        if name in ("from", "to"):
            return lambda decision: _day_fits(decision.date, name, value)
        if name == "project":
            fits = self._project_fits(value)
            return lambda decision: fits(decision.project)
        if name == "topic":
            topic = self.topic(value)
            return lambda decision: topic in self.wiki.graph.topics_of_decision(decision)
        if name == "weight":
            if value not in ("major", "minor"):
                raise WhywikiError(f"No weight is called {value!r}. Choose from major, minor.")
            return lambda decision: decision.weight == value
        if value not in STATUSES:
            raise WhywikiError(f"No status is called {value!r}. Choose from {', '.join(STATUSES)}.")
        return lambda decision: decision.status == value


def turns_between(record: Record, first: str | None, last: str | None) -> list[Turn]:
    """Return the turns from one anchor to another, both included."""
    anchors = [turn.anchor for turn in record.turns]

    def place(anchor: str) -> int:
        if (anchor := anchor.lstrip("#").lower()) not in anchors:
            raise WhywikiError(
                f"Record {record.id} has no turn {anchor!r}. "
                f"Its turns run from {anchors[0]} to {anchors[-1]}."
            )
        return anchors.index(anchor)

    start, end = place(first or anchors[0]), place(last) if last else len(anchors) - 1
    if end < start:
        raise WhywikiError(f"Turn {last} comes before turn {first}.")
    return record.turns[start : end + 1]


def _day_fits(day: str | None, name: str, bound: str) -> bool:
    """Test a day against the filter `from` or `to`, which may name a whole month or year."""
    if not day:
        return False
    return day >= bound if name == "from" else day[: len(bound)] <= bound


def _page_url(address: str) -> str:
    """Return a page's URL from the site's root, even if it was copied from a browser."""
    parts = unquote(address.partition("#")[0]).strip("/").split("/")
    return "/".join(parts[-2:]) + "/"


def _iso(text: str) -> str | None:
    written = _DAY_OR_MONTH.fullmatch(unicodedata.normalize("NFKC", text).strip())
    return written and "-".join(part.zfill(2) for part in written.groups() if part)
