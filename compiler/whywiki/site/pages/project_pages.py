"""A page for each project, which briefs a newcomer, and their index."""

from collections.abc import Iterator, Sequence

from whywiki.knowledge.changelog.choosing import MUCH_WORK, lately, weightiest
from whywiki.knowledge.changelog.events import Event, Kind
from whywiki.knowledge.changelog.log import by_kind
from whywiki.knowledge.changelog.projects import areas_of, is_convention
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.quotations.descriptions import descriptions_in, most_typical
from whywiki.knowledge.topics.discovery import Topic
from whywiki.knowledge.topics.names import slug, topic_key
from whywiki.model import Record, Turn
from whywiki.site.pages.changelog_sections import TOPIC_KEYS
from whywiki.site.pages.compose import Composer
from whywiki.site.pages.elements import topic_link
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.site.pages.topic_sections import activity, moved_page, sources
from whywiki.text.excerpt import Excerpt

_LIMITS: dict[Kind, int] = {
    "decision": 10,
    "outcome": 10,
    "open": 6,
    "failure": 5,
    "lesson": 5,
    "why": 5,
}
_DESCRIPTIONS, _CONVENTIONS, _MILESTONES, _AREAS, _AREA_FILES, _TOPICS = 2, 6, 8, 10, 3, 20


def project_pages(composer: Composer) -> Iterator[Page]:
    """Yield the index, then each project's page, then their whole lists. None with no project."""
    graph, labels = composer.graph, composer.labels
    latest_first = [*graph.changelog.by_project, *graph.topics]
    projects = list(dict.fromkeys(topic for topic in latest_first if topic and topic.is_project))
    if not projects:
        return
    cards, pages = [], []
    for project in projects:
        members = graph.members(project)
        about = _descriptions(project, composer)
        quote = about[0].quote if about else None
        cards.append(Item(topic_link(project), composer.extent(members), quote))
        pages.append(_project(project, about, composer))
        for name in graph.former_projects:
            url = f"projects/{slug(name)}/"
            if topic_key(name) in project.spellings and url != project.url:
                pages.append(moved_page(url, name, project, composer))
    count = labels.count("project_count", len(projects))
    yield Page("projects/", labels["projects"], [count], [Section("", "", "cards", cards)])
    yield from pages
    yield from composer.project_lists.pages(of_projects=True)


def _project(project: Topic, about: list[Item], composer: Composer) -> Page:
    graph, lists = composer.graph, composer.project_lists
    members = graph.members(project)
    events = graph.changelog.by_project.get(project) or by_kind([])
    decided, finished = events.get("decision", []), events.get("outcome", [])
    lasting = [event for event in finished if event not in graph.changelog.undoings]
    rules = [event for event in (*decided, *lasting) if is_convention(event)]
    rules.sort(key=lambda event: event.when, reverse=True)
    conventions = lists.lines.section("conventions", rules)
    composer.fold(conventions, _CONVENTIONS)

    def listed(kind: Kind, chosen: Sequence[Event], title: str = "") -> Section:
        more = lists.more(project, len(chosen), events.get(kind, []))
        return lists.lines.section(TOPIC_KEYS[kind], chosen, more, title and composer.labels[title])

    def newest(kind: Kind) -> Section:
        return listed(kind, lately(events.get(kind, []), _LIMITS[kind], graph.present))

    recent = lately(finished, _LIMITS["outcome"], graph.present)
    earlier = weightiest(lasting, _MILESTONES, shown=recent)
    rest = lists.more(project, len(recent) + len(earlier), finished)
    topics = [(t, n) for t, n in graph.topics_among(members) if not t.is_project and n > 1]
    sections = [
        composer.section("about", "quotes", about),
        composer.fold(composer.topics("topics", topics), _TOPICS),
        conventions,
        listed("decision", weightiest(decided, _LIMITS["decision"], rules), "in_force"),
        listed("outcome", recent, "lately_finished"),
        lists.lines.section("milestones", earlier, rest),
        _left_open(project, events.get("open", []), composer),
        newest("failure"),
        newest("lesson"),
        newest("why"),
        composer.fold(_areas(finished, composer), _AREAS),
        activity(members, composer),
        sources(members, composer),
    ]
    facts = [*composer.extent(members), composer.labels["project"]]
    pager = lists.links(project)
    introduction = graph.introductions.get(project.key)
    return Page(project.url, project.name, facts, sections, pager, introduction=introduction)


def _left_open(project: Topic, events: Sequence[Event], composer: Composer) -> Section:
    """Fold away the loose ends that much work has followed. Nothing proves that they are open."""
    graph, lists = composer.graph, composer.project_lists
    chosen = lately(events, _LIMITS["open"], graph.present)
    old = [event for event in chosen if graph.changelog.work_since(event) >= MUCH_WORK]
    recent = [event for event in chosen if event not in old]
    section = lists.lines.section("open", recent, lists.more(project, len(chosen), events))
    if old:
        section.folds = [lists.lines.section("", old, title=composer.labels["long_open"])]
    return section


def _descriptions(project: Topic, composer: Composer) -> list[Item]:
    graph = composer.graph
    found = [
        (record, quote)
        for record in graph.members(project)
        if topic_key(record.value("project") or "") in (project.key, *project.spellings)
        for quote in _descriptions_in(record, graph)
    ]
    items = []
    for place in most_typical([quote.text for _, quote in found], _DESCRIPTIONS):
        record, quote = found[place]
        cited = Link(quote.text, f"{record.url}#{quote.anchor}")
        items.append(Item(Link(record.title, record.url), [composer.day(record.date)], cited))
    return items


def _descriptions_in(record: Record, graph: Graph) -> Iterator[Excerpt]:
    for quote in graph.gists[record.id].quotes:
        if quote.aspect == "about":
            yield Excerpt(quote.text, quote.anchor)
    if record.former_project:  # its quotes were chosen before its present name was known
        requests = [episode.request for episode in graph.episodes_of(record) if episode.request]
        turns = [Turn("user", request.text, request.anchor) for request in requests]
        yield from (Excerpt(text, turn.anchor) for turn, text in descriptions_in(record, turns))


def _areas(finished: Sequence[Event], composer: Composer) -> Section:
    labels, items = composer.labels, []
    for area in areas_of(finished):
        count = labels.count("work:times", len(area.events))
        files = ", ".join(area.files[:_AREA_FILES])
        latest = composer.project_lists.lines.item(area.events[0]).link
        latest = Link(labels["area:latest"].format(latest.text), latest.url)
        items.append(Item(Link(area.folder or labels["top_folder"], ""), [count, files], latest))
    return composer.section("areas", "events", items)
