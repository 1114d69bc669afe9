"""The inventory of perspectives, their audit and quick references, and how questions reach them."""

from collections.abc import Iterator, Sequence

from whywiki.knowledge.memory.model import (
    DIMENSIONS,
    Memory,
    Perspective,
    RoutingRow,
    WrittenReference,
)
from whywiki.knowledge.memory.routing import MOST, clusters
from whywiki.locales import Labels
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.page import Fact, Item, Link, Page, Section, shortened

_INVENTORY, _ROUTING = "memory/perspectives/", "memory/routing/"
_ENOUGH_POINTS = 5  # of mental models, and of heuristics


def cluster_names(memory: Memory, labels: Labels) -> dict[str, list[Perspective]]:
    named: dict[str, list[Perspective]] = {}
    for key, members in clusters(memory).items():
        name = labels.get(key, key) if key.startswith("domain:") else key
        named.setdefault(name, []).extend(members)
    return named


def perspectives_summary(parts: Parts, memory: Memory) -> Iterator[Section]:
    labels = parts.labels
    if memory.perspectives:
        yield parts.section("perspectives", "list", _by_cluster(memory, labels))
        links = Link(labels["perspective:inventory"], _INVENTORY), Link(labels["routing"], _ROUTING)
        yield Section("perspective-pages", "", "chips", [Item(link) for link in links])


def perspective_pages(parts: Parts, memory: Memory) -> Iterator[Page]:
    if not memory.perspectives:
        return
    labels, groups = parts.labels, cluster_names(memory, parts.labels)
    sections = [
        Section(f"cluster-{number}", name, "cards", [_card(p, labels) for p in members])
        for number, (name, members) in enumerate(groups.items(), 1)
    ]
    rows = [_audit_row(perspective, labels) for group in groups.values() for perspective in group]
    columns = [labels["perspective"], *(labels[f"dimension:{key}"] for key in DIMENSIONS)]
    sections.append(Section("audit", labels["audit"], "table", rows, columns=columns))
    others = map(parts.graph.by_id.__getitem__, memory.other_skills)
    skills = [Item(Link(record.value("name") or record.title, record.url)) for record in others]
    sections.append(Section("skills", labels["perspective:other_skills"], "chips", skills))
    yield Page(_INVENTORY, labels["perspectives"], [Link(labels["routing"], _ROUTING)], sections)
    yield _routing_page(memory, labels)
    for name, members in groups.items():
        yield from (_page(perspective, name, labels) for perspective in members)


def _link(perspective: Perspective) -> Link:
    return Link(perspective.title, perspective.url)


def _by_cluster(memory: Memory, labels: Labels) -> list[Item]:
    groups = enumerate(cluster_names(memory, labels).items(), 1)
    return [
        Item(Link(name, f"{_INVENTORY}#cluster-{number}"), list(map(_link, members)))
        for number, (name, members) in groups
    ]


def _score(perspective: Perspective, labels: Labels) -> Link:
    text = labels["audit:score"].format(len(perspective.dimensions))
    return Link(text, f"{perspective.url}#audit", "proposed" if perspective.missing else "accepted")


def _card(perspective: Perspective, labels: Labels) -> Item:
    lens = Link(shortened(perspective.lens, 160), perspective.url) if perspective.lens else None
    stale = [_freshness(w, labels) for w in [perspective.written] if w and w.is_stale]
    return Item(_link(perspective), [_score(perspective, labels), *stale], lens)


def _count(perspective: Perspective, key: str, labels: Labels) -> Link:
    if dimension := perspective.dimensions.get(key):
        return Link(str(len(dimension.points)), dimension.url)
    return Link(labels["audit:missing"], "", "rejected")


def _freshness(written: WrittenReference, labels: Labels) -> Link:
    if written.is_stale:
        return Link(labels["quick:stale"], written.url, "rejected")
    return Link(labels[f"quick:{written.state}"], written.url)


def _audit_row(perspective: Perspective, labels: Labels) -> Item:
    return Item(_link(perspective), [_count(perspective, key, labels) for key in DIMENSIONS])


def _advice(perspective: Perspective, key: str, labels: Labels) -> str:
    if key not in ("models", "heuristics") or key in perspective.missing:
        return ""
    points = perspective.dimensions[key].points
    bare = sum(not point.has_example for point in points)
    faults = {
        "few": len(points) < _ENOUGH_POINTS,
        "no_evidence" if key == "models" else "no_example": bare,
        "no_limit": sum(not point.has_limit for point in points) if key == "heuristics" else 0,
    }
    return " · ".join(labels[f"audit:{fault}"].format(n) for fault, n in faults.items() if n)


def _page(perspective: Perspective, cluster: str, labels: Labels) -> Page:
    size = labels["perspective:tokens"].format(perspective.tokens)
    facts: list[Fact] = [Link(cluster, _INVENTORY), _score(perspective, labels)]
    facts += filter(None, (perspective.version and f"v{perspective.version}", perspective.date))
    facts.append(Link(f"{labels['memory:full']} ({size})", perspective.full_url))
    sections, notice = [], None
    if written := perspective.written:
        items = [Item(Link(line, "")) for line in written.lines]
        items.append(Item(_freshness(written, labels)))
        sections.append(Section("written", labels["quick:written"], "list", items))
        if written.is_stale:
            notice = labels["quick:stale_since"].format(written.had, written.has)
    for number, (key, lines) in enumerate(perspective.quick_reference.items()):
        title, rows = "" if number else labels["quick"], [Item(Link(line, "")) for line in lines]
        sections.append(Section(f"quick-{key}", title, "table", rows, [], [labels[f"quick:{key}"]]))
    rows = [
        Item(
            Link(labels[f"dimension:{key}"], ""),
            [_count(perspective, key, labels), _advice(perspective, key, labels)],
        )
        for key in DIMENSIONS
    ]
    columns = [labels[f"audit:{key}"] for key in ("dimension", "points", "advice")]
    sections.append(Section("audit", labels["audit"], "table", rows, columns=columns))
    return Page(perspective.url, perspective.title, facts, sections, notice=notice)


def _routing_page(memory: Memory, labels: Labels) -> Page:
    by_name = {perspective.name: perspective for perspective in memory.perspectives}

    def written(rows: Sequence[RoutingRow]) -> list[Item]:
        return [
            Item(
                Link(row.topic, row.url),
                [_link(by_name[name]) for name in row.members]
                + [Link(labels["routing:unknown"].format(name), "") for name in row.unknown],
            )
            for row in rows
        ]

    routed = {name for row in memory.routes for name in row.members}
    compiled = [
        Item(Link(shortened(" · ".join(p.strengths[:3]) or p.lens, 200) or p.title, ""), [_link(p)])
        for p in memory.perspectives
        if p.name not in routed
    ]
    suggested = [
        Item(Link(name, ""), list(map(_link, members[:MOST])))
        for name, members in cluster_names(memory, labels).items()
        if len(members) > 1 and not memory.councils
    ]
    tables = {
        "written": written(memory.routes),
        "compiled": compiled,
        "councils": written(memory.councils),
        "suggested": suggested,
    }
    sections = [
        Section(key, labels[f"routing:{key}"], "list", rows) for key, rows in tables.items()
    ]
    facts = [Link(labels["perspective:inventory"], _INVENTORY)]
    return Page(_ROUTING, labels["routing"], facts, sections, notice=labels["routing:notice"])
