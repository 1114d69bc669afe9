"""Every compiled page but the records' own, in parts that can be composed one without another."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from whywiki.site.pages.decision_log import decision_pages
from whywiki.site.pages.home_page import home_page
from whywiki.site.pages.list_pages import list_pages
from whywiki.site.pages.page import Page
from whywiki.site.pages.project_pages import project_pages
from whywiki.site.pages.timeline_pages import timeline_pages
from whywiki.site.pages.topic_pages import topic_pages

if TYPE_CHECKING:
    from whywiki.wiki import Wiki


class PageGroup(NamedTuple):
    compose: Callable[[Wiki], Iterable[Page]]
    folders: tuple[str, ...]  # where its URLs may start


def _memory_pages(wiki: Wiki) -> list[Page]:
    """None at all for a vault without such files."""
    from whywiki.site.pages.learning_pages import learning_pages
    from whywiki.site.pages.memory_pages import memory_pages
    from whywiki.store.memory import with_tags
    from whywiki.vault.reflections.model import without_texts
    from whywiki.wiki.hidden_texts import hidden_texts

    settings, memory = wiki.project.settings, with_tags(wiki.memory, wiki.project)
    entries = without_texts(wiki.reflections, hidden_texts(wiki))
    pages, learned = learning_pages(wiki.composer, entries, settings)
    days = settings.memory.review_days
    return [*memory_pages(wiki.composer, memory, wiki.load, days, learned), *pages]


PARTS = {
    "home": PageGroup(lambda wiki: [home_page(wiki.composer)], ("",)),
    "projects": PageGroup(lambda wiki: project_pages(wiki.composer), ("projects",)),
    "decisions": PageGroup(
        lambda wiki: decision_pages(wiki.graph, wiki.composer.labels), ("decisions",)
    ),
    "topics": PageGroup(lambda wiki: topic_pages(wiki.composer), ("topics",)),
    "timeline": PageGroup(lambda wiki: timeline_pages(wiki.composer), ("timeline",)),
    "memory": PageGroup(_memory_pages, ("memory", "perspectives")),
    "records": PageGroup(
        lambda wiki: list_pages(wiki.composer), ("records", "kinds", "sources", "timeline")
    ),
}


def parts_at(url: str) -> list[str]:
    return [name for name, part in PARTS.items() if url.partition("/")[0] in part.folders]
