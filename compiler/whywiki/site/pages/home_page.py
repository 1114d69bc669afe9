"""The home page: the latest of each project."""

from functools import partial

from whywiki.knowledge.changelog.choosing import lately
from whywiki.knowledge.changelog.events import Kind
from whywiki.knowledge.timeline import periods
from whywiki.model import Record
from whywiki.site.pages.compose import Composer
from whywiki.site.pages.page import Link, Page, Section
from whywiki.site.pages.timeline_pages import UNDATED_URL, period_link

_LIMITS: dict[Kind, int] = {"decision": 3, "outcome": 4, "failure": 2}
_DISCUSSIONS = 3
_RECENT_RECORDS, _LISTED_RECORDS, _TOPICS = 20, 5, 10


def home_page(composer: Composer) -> Page:
    """Compose the home page."""
    graph, labels = composer.graph, composer.labels
    present = graph.present
    # A mistyped year would lead the page for ever. A session that was resumed is new again.
    visits = [visit for visit in graph.history if not present.is_slip(visit.moment[:10])]
    active = list({visit.record.id: visit.record for visit in visits}.values())
    count, *_ = composer.extent(graph.records)
    facts = [count, *composer.span([visit.moment[:10] for visit in (*visits[:1], *visits[-1:])])]
    today = [visit for visit in visits if visit.moment[:10] == str(present.day)]
    for level in ("week", "month"):
        facts += [period_link(period, labels) for period in periods(today, level)]
    recent = (active or graph.records)[:_RECENT_RECORDS]
    pinned = [topic for topic in graph.topics if topic.is_pinned]
    topics = pinned + [topic for topic, _ in graph.topics_among(recent) if not topic.is_pinned]
    counted = [(topic, len(topic.record_ids)) for topic in topics[: max(_TOPICS, len(pinned))]]
    events = [e for e in graph.changelog.events if not present.is_slip(e.moment[:10])]
    has_decisions = any(event.kind == "decision" for event in events)
    limits = _LIMITS if has_decisions else {**_LIMITS, "why": _DISCUSSIONS}
    choose = partial(lately, present=present)
    undated = [record for record in graph.records if not record.date]
    sections = [
        composer.topics("start", counted),
        *composer.project_lists.changelog(graph.changelog.grouped(events), limits, choose),
        _first_records("latest", active, len(graph.records), "records/all/", composer),
        _first_records("undated", undated, len(undated), UNDATED_URL, composer),
    ]
    notice = None if graph.records else labels["empty"]
    return Page("", labels["home"], facts, sections, notice=notice)


def _first_records(
    key: str, records: list[Record], total: int, url: str, composer: Composer
) -> Section:
    section = composer.records(key, records[:_LISTED_RECORDS])
    if len(section.items) < total:
        section.more = Link(composer.labels["some_of"].format(len(section.items), total), url)
    return section
