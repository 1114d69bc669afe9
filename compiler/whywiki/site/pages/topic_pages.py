"""A page for each topic, and their index."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from whywiki.knowledge.changelog.choosing import present_state, weightiest
from whywiki.knowledge.changelog.log import ByKind, by_kind
from whywiki.knowledge.topics.discovery import Topic
from whywiki.knowledge.topics.names import slug
from whywiki.site.pages.changelog_sections import TOPIC_KEYS
from whywiki.site.pages.compose import Composer
from whywiki.site.pages.elements import Parts, topic_link
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.site.pages.topic_sections import activity, moved_page, sources
from whywiki.site.pages.whole_lists import WholeList

_CARDS = 30
_NEIGHBOURS = 8
_MOST_FOLDED = 20  # a longer rest has a page of its own
_LIMIT, _SHARED_LIMIT = 6, 4  # lines in a list, and where several projects share the page


def topic_pages(composer: Composer) -> Iterator[Page]:
    """Yield the index, and the pages of each topic that is no project."""
    yield _index(composer)
    for topic in composer.graph.topics:
        if not topic.is_project:
            yield from _topic_and_lists(topic, composer)
        for name in topic.merged_names:
            yield moved_page(_moved_url(name), name, topic, composer)


def _moved_url(name: str) -> str:
    return f"topics/{slug(name)}/"


def _index(parts: Parts) -> Page:
    topics, labels = parts.graph.topics, parts.labels
    tops = [t for t in topics if not t.is_project and (not t.parent or t.parent.is_project)]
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
    merged = (name for topic in topics for name in topic.merged_names)
    everything.items += [Item(Link(f"{name} →", _moved_url(name))) for name in merged]
    largest = parts.section("largest_topics", "cards", [_card(t, parts) for t in tops[:_CARDS]])
    if len(tops) > _CARDS:
        largest.more = Link(labels["some_of"].format(_CARDS, len(topics)), "topics/#all_topics")
    sections = [largest, everything]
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
    relatives = [topic.parent] if topic.parent else topic.children[:_NEIGHBOURS]
    return Item(topic_link(topic), [*facts, *map(topic_link, relatives)])


def _topic_and_lists(topic: Topic, composer: Composer) -> Iterator[Page]:
    graph, lines = composer.graph, composer.project_lists.lines
    members = graph.members(topic)
    events = graph.changelog.about(topic)
    groups = graph.changelog.grouped(events)
    # Unrelated projects may share a word, but what holds in one says nothing of another.
    is_shared = sum(project is not None for project in groups) > 1
    if is_shared:
        groups = {p: own for p, own in groups.items() if _dwells_on(topic, own)} or groups
    else:
        groups = {None: by_kind(events)}
    sections: list[Section] = []
    lists: list[WholeList] = []
    for project, own in groups.items():
        told = _told(topic, project, own, _SHARED_LIMIT if is_shared else _LIMIT, composer)
        sections += lines.under(project, told.sections) if is_shared else told.sections
        lists += told.lists
    if any(section.items for section in sections):
        sections += [*_neighbours(topic, composer), activity(members, composer)]
        sections.append(sources(members, composer))
    else:  # notes that say nothing quotable are themselves what there is to read
        sections += [composer.records("sources", members), *_neighbours(topic, composer)]
    facts = composer.extent(members)
    if topic.parent and not (is_shared and topic.parent.is_project):
        facts.append(Link(composer.labels["part_of"].format(topic.parent.name), topic.parent.url))
    introduction = graph.introductions.get(topic.key)
    yield Page(topic.url, topic.name, facts, sections, introduction=introduction)
    for whole in lists:
        yield from whole.pages(lines, composer.labels)


def _dwells_on(topic: Topic, events: ByKind) -> bool:
    """A word that one record of a project used in passing may mean something else there."""
    own = [event for listed in events.values() for event in listed]
    records = {event.record.id for event in own}
    if len(records) > 1 or not records.isdisjoint(topic.filed):
        return True
    return any(topic.is_named_in(event.title) for event in own)


class _Told(NamedTuple):
    sections: list[Section]
    lists: list[WholeList]  # those that the sections link to


def _told(
    topic: Topic, project: Topic | None, events: ByKind, limit: int, composer: Composer
) -> _Told:
    """Say where things stand, and then how they got there, without saying anything twice."""
    lines = composer.project_lists.lines
    state = present_state(events, topic, composer.graph)
    told = _Told([composer.section("now", "events", map(lines.labelled, state))], [])
    base = topic.url[:-1] + (f"_{slug(project.name)}" if project else "")
    owner = Link(f"{topic.name} · {project.name}" if project else topic.name, topic.url)
    for kind, key in TOPIC_KEYS.items():
        chosen = weightiest(events[kind], limit, shown=state)
        if not chosen:
            continue
        section = lines.section(key, chosen)
        told.sections.append(section)
        shown = {*chosen, *state}
        rest = [event for event in events[kind] if event not in shown]
        if len(rest) > _MOST_FOLDED:
            told.lists.append(whole := WholeList(owner, base, kind, events[kind]))
            section.more = whole.more(len(events[kind]) - len(rest), events[kind], composer.labels)
        elif len(chosen) == limit:  # otherwise the rest only repeats them
            section.items += map(lines.listed, rest)
            composer.fold(section, limit)
    return told


def _neighbours(topic: Topic, composer: Composer) -> list[Section]:
    members = composer.graph.members(topic)
    shared = [(t, n) for t, n in composer.graph.topics_among(members) if t is not topic and n > 1]
    # Sharing many records with a topic that is everywhere says little.
    shared.sort(key=lambda pair: -pair[1] / (len(pair[0].record_ids) + len(members)))
    children = [(child, len(child.record_ids)) for child in topic.children]
    return [
        composer.topics("related", shared[:_NEIGHBOURS]),
        composer.topics("narrower", children if len(children) > _NEIGHBOURS else []),
    ]
