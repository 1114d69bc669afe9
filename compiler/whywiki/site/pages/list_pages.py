"""Lists of records, by project, kind and source. And the files that are not records."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from whywiki.knowledge.episodes.handoffs import instant
from whywiki.knowledge.graph import Graph
from whywiki.locales import Labels
from whywiki.model import Record, Skip
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.site.pages.timeline_pages import UNDATED_URL

_PER_PAGE = 200


def list_pages(parts: Parts) -> Iterator[Page]:
    """Yield the records' own front page, then every list, each with the newest record first."""
    labels, records = parts.labels, _newest_first(parts.graph)
    groups = {
        "by_project": _grouped(records, parts.project_records),
        "by_kind": _grouped(records, parts.kind),
        "by_source": _grouped(records, parts.source),
    }
    sections = [
        parts.section(key, "chips", [Item(link, [str(len(own))]) for link, own in lists.items()])
        for key, lists in groups.items()
    ]
    sections.append(parts.records("latest", records[:30]))
    everything = Link(labels["all_records"], "records/all/")
    yield Page(
        "records/",
        labels["records"],
        parts.extent(records),
        sections,
        [everything] if records else [],
    )
    undated = {Link(labels["undated"], UNDATED_URL): [r for r in records if not r.date]}
    for lists in (undated, groups["by_kind"], groups["by_source"]):
        for link, members in lists.items():
            yield from _paged(link, members, parts)
    by_project = {everything: records} | groups["by_project"]
    choices = [Item(link, [str(len(own))]) for link, own in by_project.items()]
    chooser = Section("by_project", "", "chips", choices if len(choices) > 1 else [])
    for link, members in by_project.items():
        yield from _paged(link, members, parts, [chooser])


def skipped_page(skips: Sequence[Skip], labels: Labels) -> Page:
    by_reason = defaultdict(list)
    for skip in sorted(skips, key=lambda skip: not skip.broken):
        by_reason[skip.reason].append(Item(Link(skip.path, "")))
    sections = [
        Section(f"reason-{number}", reason, "list", items)
        for number, (reason, items) in enumerate(by_reason.items())
    ]
    return Page("records/skipped/", labels["skipped"], [labels["skipped_note"]], sections)


def _newest_first(graph: Graph) -> list[Record]:
    """The records of one day are in the order in which they began."""

    def start(record: Record) -> tuple[str, float]:
        episodes = graph.episodes_of(record)
        time = instant(episodes[0].started) if episodes else None
        return record.date or "", time.timestamp() if time else 0

    return sorted(graph.records, key=start, reverse=True)


def _paged(
    link: Link, records: list[Record], parts: Parts, above: Sequence[Section] = ()
) -> Iterator[Page]:
    starts = range(0, len(records), _PER_PAGE)
    pager = [
        Link(str(number), link.url if number == 1 else f"{link.url[:-1]}_{number}/")
        for number in range(1, len(starts) + 1)
    ]
    extent = parts.extent(records)
    for start, own in zip(starts, pager, strict=True):
        facts = [*extent, parts.labels["page"].format(own.text)] if start else extent
        section = parts.records("records", records[start : start + _PER_PAGE])
        yield Page(own.url, link.text, facts, [*above, section], pager if len(pager) > 1 else [])


def _grouped(
    records: list[Record], link_of: Callable[[Record], Link | None]
) -> dict[Link, list[Record]]:
    """Largest first. Names that differ only in case or spacing share a page."""
    groups: dict[str, tuple[Link, list[Record]]] = {}
    for record in records:
        if link := link_of(record):
            groups.setdefault(link.url, (link, []))[1].append(record)
    return dict(sorted(groups.values(), key=lambda group: -len(group[1])))
