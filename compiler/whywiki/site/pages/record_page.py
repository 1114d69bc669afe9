"""What surrounds a record's turns: its facts, its episodes, and its ties to the rest."""

from collections.abc import Iterator

from whywiki.knowledge.episodes.model import Episode
from whywiki.model import Record
from whywiki.site.pages.elements import Parts, topic_link
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.text.markup import on_one_line

CALLS = "calls"  # the key of the section whose items stand beside their tool calls in HTML


def record_page(record: Record, parts: Parts) -> Page:
    """Compose a record's page, all but its turns."""
    graph = parts.graph
    parent = graph.by_id.get(record.parent_id or "")
    facts: list[Fact] = [parts.day(record.date), parts.kind(record)]
    facts += [parts.source(record)] if record.source else []
    facts += filter(None, [parts.project_records(record)])
    sections = [
        parts.section("topics", "chips", [Item(topic_link(t)) for t in graph.topics_of[record.id]]),
        episodes_section(record, parts),
        _calls(record, parts),
        parts.records("parent", [parent] if parent else []),
        parts.decisions("decisions", graph.decisions_of.get(record.id, [])),
        parts.records("children", graph.children.get(record.id, [])),
        parts.records("backlinks", graph.backlinks.get(record.id, [])),
    ]
    notice = parts.labels["cited_only"] if record.findings else None
    return Page(record.url, record.title, facts, sections, notice=notice)


def episodes_section(record: Record, parts: Parts) -> Section:
    """List a record's episodes, unless there is only one and its title is all that is known."""
    items = []
    for episode in parts.graph.episodes_of(record):
        result = episode.result
        quote = Link(on_one_line(result.text), f"{record.url}#{result.anchor}") if result else None
        items.append(
            Item(Link(episode.title, episode.url), [*_ties(episode, record, parts)], quote)
        )
    is_telling = len(items) > 1 or any(item.quote or item.facts for item in items)
    return parts.section("episodes", "episodes", items if is_telling else [])


def _ties(episode: Episode, record: Record, parts: Parts) -> Iterator[Link]:
    """Yield where an episode came from, and what was decided, delivered and handed on in it."""
    graph, labels = parts.graph, parts.labels

    def link(label: str, words: str, url: str) -> Link:
        return Link(labels[f"episode:{label}"].format(words), url)

    if episode.written_by:
        yield Link(labels["decision:model_title"].format(episode.written_by), "")
    if origin := graph.handoffs.to_episode(episode):
        yield link("origin", origin.source.title, origin.source.url)
    for decision in graph.decisions_during(episode):
        words = decision.title
        if decision.status != "accepted":
            words += f" ({labels[f'status:{decision.status}']})"
        yield link("decision", words, decision.url)
    for made in episode.commits:
        words = " ".join(filter(None, (made.commit.sha, made.commit.subject)))
        yield link("commit", words, f"{record.url}#{made.anchor}")
    for opened in episode.pull_requests:
        words = opened.pull_request.title or opened.pull_request.url or ""
        yield link("pull_request", words, f"{record.url}#{opened.anchor}")
    for handoff in graph.handoffs.from_episode(episode):
        yield link(handoff.kind, handoff.target.title, handoff.target.url)


def _calls(record: Record, parts: Parts) -> Section:
    """Each item is a session that a call started, with a link to the call as its one fact."""
    items = [
        Item(Link(target.title, target.url), [Link(anchor.upper(), f"{record.url}#{anchor}")])
        for kind, _, anchor, target in parts.graph.handoffs.from_record(record.id)
        if anchor and kind != "plan"
    ]
    return parts.section(CALLS, "list", items)
