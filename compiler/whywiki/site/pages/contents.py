"""What there is to read, for `llms.txt` and for the index and the log of the Markdown wiki."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from whywiki.knowledge.decisions.standing import standing_label
from whywiki.site.pages.compose import Composer
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.site.render.markdown_page import text_of

LOG_URL = "log/"


def contents(pages: Mapping[str, Page], composer: Composer) -> dict[str, Section]:
    """By key, lists of the pages that lead to all others: the largest or the newest first."""
    graph, labels = composer.graph, composer.labels
    topics = sorted(graph.topics, key=lambda topic: (not topic.is_pinned, -len(topic.record_ids)))
    months = dict.fromkeys(f"timeline/{r.date[:7]}/" for r in graph.records if r.date)

    def listed(key: str, urls: Iterable[str]) -> Section:
        found = (pages[url] for url in urls if url in pages)
        items = (Item(Link(p.title, p.url), [*map(text_of, p.facts[:2])]) for p in found)
        return Section(key, labels[key], "list", list(items))

    sections = [
        listed("contents:sections", (url for url in pages if url.count("/") == 1)),
        listed("projects", (topic.url for topic in topics if topic.is_project)),
        listed("topics", (topic.url for topic in topics if not topic.is_project)),
        listed("decisions", (decision.url for decision in graph.decisions)),
        listed("contents:months", months),
    ]
    return {section.key: section for section in sections}


def index_page(pages: Mapping[str, Page], composer: Composer) -> Page:
    """The home page, between the ways into the wiki. The decisions have a log of their own."""
    home, lists = pages[""], contents(pages, composer)
    first = lists.pop("contents:sections")
    first.items.append(Item(Link(composer.labels["contents:log"], LOG_URL)))
    del lists["decisions"]
    sections = [first, *home.sections, *lists.values()]
    return Page("", home.title, home.facts, sections, home.pager, home.notice)


def log_page(composer: Composer) -> Page:
    """Each day's decisions and records, newest first."""
    graph, labels = composer.graph, composer.labels
    days = defaultdict(list)
    for decision in graph.decisions:
        facts = [standing_label(decision, labels)]
        days[decision.date or ""].append(Item(Link(decision.title, decision.url), facts))
    for record in graph.records:
        days[record.date or ""].append(
            Item(Link(record.title, record.url), [composer.kind(record)])
        )
    sections = [
        Section("", day or labels["undated"], "list", days[day])
        for day in sorted(days, reverse=True)
    ]
    return Page(LOG_URL, labels["contents:log"], composer.extent(graph.records), sections)
