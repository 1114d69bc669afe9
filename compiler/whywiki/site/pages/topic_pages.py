"""A page for each topic and project, and their index."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from whywiki.knowledge.quotations.highlights import Highlights
from whywiki.knowledge.timeline import Level, period_of
from whywiki.knowledge.topics.discovery import Topic
from whywiki.knowledge.topics.names import slug, topic_key
from whywiki.model import Record
from whywiki.site.pages.decision_page import decision_item
from whywiki.site.pages.elements import Parts, topic_link
from whywiki.site.pages.page import Item, Link, Page, Section

_CARDS = 30
_NEIGHBOURS = 8
_MAX_BARS = 40


def topic_pages(parts: Parts) -> Iterator[Page]:
    yield _index(parts)
    for topic in parts.graph.topics:
        yield _topic(topic, parts)
        yield from _former_pages(topic, parts)


def _former_pages(topic: Topic, parts: Parts) -> Iterator[Page]:
    """The address that a renamed project had leads to its present page."""
    for name in parts.graph.former_projects if topic.is_project else ():
        url = f"projects/{slug(name)}/"
        if topic_key(name) in topic.spellings and url != topic.url:
            cards = parts.section("projects", "cards", [_card(topic, parts)])
            yield Page(url, f"{name} → {topic.name}", sections=[cards])


def _index(parts: Parts) -> Page:
    topics, labels = parts.graph.topics, parts.labels
    tops = [topic for topic in topics if not topic.parent and not topic.is_project]
    tops.sort(key=lambda topic: not topic.is_pinned)
    by_initial = defaultdict(list)
    for topic in sorted(topics, key=lambda topic: topic.key):
        by_initial[_initial(topic.key)].append((topic, len(topic.record_ids)))
    everything = parts.section("all_topics", "chips", [])
    for initial, counted in by_initial.items():
        chips = parts.topics("topics", counted).items
        if len(topics) <= 4 * _CARDS:
            everything.items += chips
        else:
            everything.folds.append(Section("", initial, "chips", chips))
    sections = [
        parts.section("projects", "cards", [_card(t, parts) for t in topics if t.is_project]),
        parts.section("largest_topics", "cards", [_card(t, parts) for t in tops[:_CARDS]]),
        everything,
    ]
    notice = None if topics else labels["no_topics"]
    return Page(
        "topics/",
        labels["topics"],
        [labels.count("topic_count", len(topics))],
        sections,
        notice=notice,
    )


def _initial(key: str) -> str:
    if key[0].isascii():
        return key[0].upper() if key[0].isalpha() else "0–9"
    return "あ・ア" if "ぁ" <= key[0] <= "ヿ" else "漢" if "一" <= key[0] <= "鿿" else "…"


def _card(topic: Topic, parts: Parts) -> Item:
    facts = parts.extent(parts.graph.members(topic))
    return Item(topic_link(topic), [*facts, *map(topic_link, topic.children[:_NEIGHBOURS])])


def _topic(topic: Topic, parts: Parts) -> Page:
    graph = parts.graph
    members = graph.members(topic)
    lines = graph.highlights_about(topic)
    facts = parts.extent(members)
    facts += [parts.labels["project"]] if topic.is_project else []
    facts += (
        [Link(parts.labels["part_of"].format(topic.parent.name), topic.parent.url)]
        if topic.parent
        else []
    )
    neighbours = [(t, n) for t, n in graph.topics_among(members) if t is not topic and n > 1]
    # Sharing many records with a topic that is everywhere says little.
    neighbours.sort(key=lambda pair: -pair[1] / (len(pair[0].record_ids) + len(members)))
    sections = [
        parts.section("now", "quotes", _present_state(lines, members, parts)),
        decided := parts.decisions("decisions", lines.decisions(6)),
        parts.quotes(
            "why", lines.quotes("why", 3 if decided.items else 6, filler=2 * (not decided.items))
        ),
        parts.quotes("outcome", lines.quotes("outcome", 6, filler=2) + lines.quotes("failure", 2)),
        parts.quotes("lesson", lines.quotes("lesson", 4)),
        parts.quotes("open", lines.quotes("open", 4)),
        parts.section("history", "bars", _activity(members, parts)),
        parts.section("related", "map", parts.topics("related", neighbours[:_NEIGHBOURS]).items),
        parts.topics(
            "narrower",
            [(t, len(t.record_ids)) for t in topic.children if len(topic.children) > _NEIGHBOURS],
        ),
        _sources(members, parts),
    ]
    return Page(
        topic.url, topic.name, facts, sections, introduction=graph.introductions.get(topic.key)
    )


def _present_state(lines: Highlights, members: list[Record], parts: Parts) -> Iterator[Item]:
    """The last choice that stands, with its reason; the last result or lesson; what is open."""
    if decision := lines.standing_decision():
        turn = Link(decision.title, f"{decision.record.url}#{decision.anchor}")
        page = Link(parts.labels["decision_page"], decision.url)
        day = decision.date or parts.labels["undated"]
        verdict = "now:decided" if decision.status == "accepted" else f"status:{decision.status}"
        yield Item(page, [Link(parts.labels[verdict], "", "label"), day], turn)
        reason = decision_item(decision, parts.labels).quote
        if reason and reason.text not in turn.text:
            yield Item(page, [Link(parts.labels["now:why"], "", "label"), day], reason)
    else:
        yield from (parts.quote(cited, "why") for cited in lines.latest("why"))
    for cited in lines.latest("outcome", "failure", "lesson"):
        item, aspect = parts.quote(cited), cited[1].aspect
        label = parts.labels["learned" if aspect == "lesson" else f"now:{aspect}"]
        yield Item(item.link, [Link(label, "", "label"), *item.facts], item.quote)
    today = str(parts.graph.present.day)
    last_day = next((record.date for record in members if record.date and record.date <= today), "")
    for cited in lines.latest("open", since=last_day):
        yield parts.quote(cited, "open")


def _activity(members: list[Record], parts: Parts) -> Iterator[Item]:
    """Records per period, with the quiet periods too, at the finest level that fits."""
    days = [visit.moment[:10] for record in members for visit in parts.graph.visits[record.id]]
    if len(set(days)) < 2:
        return
    first, last = date.fromisoformat(min(days)), date.fromisoformat(max(days))
    sizes: dict[Level, int] = {"day": 1, "week": 7, "month": 28, "quarter": 89, "half": 181}
    fitting = [level for level, size in sizes.items() if (last - first).days <= size * _MAX_BARS]
    level: Level = fitting[0] if fitting else "half"
    steps = [first + timedelta(n) for n in range(0, (last - first).days, sizes[level])] + [last]
    counts = Counter(
        key
        for record in members
        for key in {period_of(visit.moment, level) for visit in parts.graph.visits[record.id]}
    )
    for key in list(dict.fromkeys(period_of(str(step), level) for step in steps))[-2 * _MAX_BARS :]:
        link = Link(str(key), f"timeline/{key}/" if counts[key] else "")
        yield Item(link, [parts.labels.count("record_count", counts[key])], amount=counts[key])


def _sources(members: list[Record], parts: Parts) -> Section:
    by_kind = defaultdict(list)
    for record in members:
        by_kind[record.kind].append(record)
    section = parts.section("sources", "list", [])
    section.folds = [
        Section("", parts.labels.kind(kind), "list", parts.records("records", records).items)
        for kind, records in sorted(by_kind.items())
    ]
    return section
