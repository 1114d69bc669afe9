"""Events as the lines and sections of a page."""

from collections.abc import Iterator, Sequence
from functools import cache

from whywiki.knowledge.changelog.events import Event, Kind
from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.topics.discovery import Topic
from whywiki.site.pages.decision_page import decision_item
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.page import Fact, Item, Link, Section

_PULL_REQUESTS = 3


class Lines:
    """Makes each event's line once, though many pages show it."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._labels = parts, parts.labels
        self.item = cache(self._item)

    def _item(self, event: Event) -> Item:
        if event.decision:
            item = decision_item(event.decision, self._labels)
            # The page or a heading names the project.
            own = [fact for fact in item.facts if fact != event.decision.project]
            return Item(item.link, own, item.quote)
        record, episode = event.record, event.episode
        facts: list[Fact] = [self._parts.day(event.moment[:10])]
        if episode and event.kind in ("outcome", "failure"):
            facts += self._deliveries(episode)
        if len(facts) == 1:
            facts.append(self._parts.kind(record))
        facts += self._cautions(event)
        quote = Link(event.text, f"{record.url}#{event.anchor}") if event.text else None
        return Item(Link(event.title, episode.url if episode else record.url), facts, quote)

    def _cautions(self, event: Event) -> Iterator[Fact]:
        """Say that what a line tells may no longer hold."""
        changelog = self._parts.graph.changelog
        if undoing := changelog.undoings.get(event):
            yield Link(self._labels[f"work:{undoing.how}"], undoing.url, "superseded")
        if event.kind == "open" and changelog.work_since(event):
            yield self._labels["work:since"]

    def _deliveries(self, episode: Episode) -> Iterator[Fact]:
        """Say how far the work got. Edits alone may never have been shipped."""
        for opened in episode.pull_requests[:_PULL_REQUESTS]:
            number = (opened.pull_request.url or "").rpartition("/")[2]
            words = self._labels["work:pull_request"].format(f"#{number}" * number.isdigit())
            yield Link(words.strip(), f"records/{episode.record_id}/#{opened.anchor}")
        if episode.commits:
            yield self._labels.count("work:commits", len(episode.commits))
        if episode.files:
            yield self._labels.count("work:files", len(episode.files))
        if episode.files and not (episode.commits or episode.pull_requests):
            yield self._labels["work:uncommitted"]

    def labelled(self, event: Event) -> Item:
        """Make the line of an event that stands among those of other kinds."""
        item = self.item(event)
        if event.decision:
            return item
        label = Link(self._labels[f"now:{event.kind}"], "", "label")
        return Item(item.link, [label, *item.facts], item.quote)

    def listed(self, event: Event) -> Item:
        """Make the line of an event in a list of everything.

        Where only cited passages are shared, such a list must not be what cites them.
        """
        item = self.item(event)
        return Item(item.link, item.facts) if event.record.findings and not event.decision else item

    def section(
        self, key: str, events: Sequence[Event], more: Link | None = None, title: str = ""
    ) -> Section:
        """Make a list of events. `more` leads to the whole list, if this one is shortened."""
        items = [self.item(event) for event in events]
        return Section(key, title or self._labels[key], "events", items, more=more)

    def under(self, project: Topic | None, sections: list[Section]) -> list[Section]:
        """Put the sections of one project under its name."""
        if project:
            key, name, url = f"in-{project.key}", project.name, project.url
        else:
            key, name, url = "no-project", self._labels["no_project"], ""
        parts = [section for section in sections if section.items]
        for section in parts:
            section.key, section.is_part = f"{key}-{section.key}", True
        return [Section(key, name, "heading", [], url=url), *parts] if parts else []


# The key of each kind's section, on a topic's or a project's page and on a period's.
TOPIC_KEYS: dict[Kind, str] = {
    "decision": "decisions",
    "outcome": "outcome",
    "failure": "failed",
    "lesson": "lesson",
    "open": "open",
    "why": "why",
}
PERIOD_KEYS: dict[Kind, str] = TOPIC_KEYS | {
    "decision": "decided",
    "outcome": "finished",
    "lesson": "learned",
}
