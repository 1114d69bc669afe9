"""Each project's whole lists, and the changelog of some days that leads into them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from whywiki.knowledge.changelog.events import Event, Kind
from whywiki.knowledge.changelog.log import Groups
from whywiki.knowledge.topics.discovery import Topic
from whywiki.site.pages.changelog_sections import PERIOD_KEYS, Lines
from whywiki.site.pages.elements import Parts, topic_link
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.site.pages.whole_lists import WholeList

_UNFILED_BASE = "timeline/unfiled"  # of the lists of records that have no project
_PROJECTS = 8

Chooser = Callable[[Sequence[Event], int], list[Event]]


class ProjectLists:
    """What the home page, the timeline and the projects' pages share."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._labels, self.lines = parts, parts.labels, Lines(parts)
        self._lists = {
            (project, kind): self._whole_list(project, kind, events)
            for project, kinds in parts.graph.changelog.by_project.items()
            for kind, events in kinds.items()
        }

    def _whole_list(self, project: Topic | None, kind: Kind, events: list[Event]) -> WholeList:
        if project:
            return WholeList(topic_link(project), project.url[:-1], kind, events)
        has_projects = len(self._parts.graph.changelog.by_project) > 1
        owner = Link(self._labels["no_project" if has_projects else "timeline"], "timeline/")
        return WholeList(owner, _UNFILED_BASE, kind, events)

    def pages(self, *, of_projects: bool) -> Iterator[Page]:
        """Yield the pages of the projects' whole lists, or else of those with no project."""
        for (project, _), whole in self._lists.items():
            if bool(project) == of_projects:
                yield from whole.pages(self.lines, self._labels)

    def links(self, project: Topic | None) -> list[Link]:
        """Link to each of a project's whole lists."""
        lists = ((key, self._lists.get((project, kind))) for kind, key in PERIOD_KEYS.items())
        return [
            Link(f"{self._labels[key]} ({len(whole.events)})", whole.url_of(whole.events[0]))
            for key, whole in lists
            if whole and whole.has_pages
        ]

    def more(self, project: Topic | None, shown: int, among: Sequence[Event]) -> Link | None:
        """Link a shortened list to the project's whole one. `among` are all of one kind."""
        if not among:
            return None
        return self._lists[project, among[0].kind].more(shown, among, self._labels)

    def changelog(
        self, groups: Groups, limits: Mapping[Kind, int], choose: Chooser
    ) -> Iterator[Section]:
        """Yield for each project what was decided, finished and given up."""
        projects = list(groups)
        for project in projects[:_PROJECTS]:
            sections = []
            for kind, limit in limits.items():
                events = groups[project].get(kind, [])
                chosen = choose(events, limit)
                more = self.more(project, len(chosen), events)
                sections.append(self.lines.section(PERIOD_KEYS[kind], chosen, more))
            yield from sections if projects == [None] else self.lines.under(project, sections)
        others = [self._lead(project, groups) for project in projects[_PROJECTS:]]
        yield self._parts.section("other_projects", "list", others)

    def summary(self, groups: Groups) -> list[Item]:
        """Return a line for each project, with its counts and its weightiest work."""
        return [self._lead(project, groups) for project in groups]

    def _lead(self, project: Topic | None, groups: Groups) -> Item:
        name = topic_link(project) if project else Link(self._labels["no_project"], "")
        facts = []
        for kind in ("decision", "outcome", "failure", "why"):
            if events := groups[project].get(kind):
                words = self._labels.count(f"count:{kind}", len(events))
                whole = self._lists[project, kind]
                facts.append(Link(words, whole.url_of(events[0]) if whole.has_pages else ""))
        work = max(groups[project].get("outcome", ()), key=lambda e: e.weight, default=None)
        return Item(name, facts, self.lines.item(work).link if work else None)
