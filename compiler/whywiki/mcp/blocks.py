"""Hits, turns, decisions and compiled pages as blocks of an answer."""

from collections.abc import Iterable, Iterator

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.telling import told
from whywiki.knowledge.graph import Graph
from whywiki.mcp.paging import AnswerBlock
from whywiki.model import BY_A_MODEL, Record, Turn
from whywiki.search.hit import Hit
from whywiki.site.pages.page import Fact, Item, Page, Section
from whywiki.site.pages.prose import paragraphs_of
from whywiki.text.markup import plain
from whywiki.tracing.as_text import facts_of, lines_of
from whywiki.tracing.evidence import Lead
from whywiki.vault.privacy.masking import Masker

_EXCERPTS = {"choice": "Choice", "reasons": "Why", "rejected": "Not chosen", "outcome": "Outcome"}
_EXCERPTS_IN_A_LIST = 2
_BY_HAND = "in a person's own words"
# Pictures, and the lines that a person pastes into decisions.yml.
_NOT_FOR_AGENTS = ("bars", "calendar", "code")


def hit_block(hit: Hit, record: Record | None = None) -> AnswerBlock:
    mark = BY_A_MODEL if hit.title_written_by else None
    if not record:
        return AnswerBlock(_joined(hit.url, "page", mark, hit.title), hit.snippet)
    facts = [f"id {record.id}", record.date, record.kind, hit.role, record.value("project")]
    return AnswerBlock(_joined(hit.url, *facts, mark, hit.episode or record.title), hit.snippet)


def record_blocks(
    record: Record, turns: Iterable[Turn], episodes: Iterable[Item]
) -> Iterator[AnswerBlock]:
    """Yield a record's heading, its episodes, then its turns."""
    facts = [record.date, record.kind, record.source, record.value("project")]
    yield AnswerBlock(_joined(record.url, *facts, record.title))
    for episode in episodes:
        lines = [f"Result: {_cited(episode.quote)}"] if episode.quote else []
        lines += map(_cited, episode.facts)
        yield AnswerBlock(_joined("Episode", episode.link.url, episode.link.text), "\n".join(lines))
    for turn in turns:
        yield AnswerBlock(_joined(f"#{turn.anchor}", turn.role, turn.label, turn.time), turn.text)


def decision_block(decision: Decision) -> AnswerBlock:
    """Tell a decision in brief. Its page has the rest."""
    lines = [
        f"{label}: {' '.join(plain(line.text).split())} ({line.url or _BY_HAND})"
        for part, label in _EXCERPTS.items()
        for line in told(decision, part)[:_EXCERPTS_IN_A_LIST]
    ]
    status = decision.status + (f" by {decision.successor.url}" if decision.successor else "")
    facts = [decision.date, status, f"settled by {decision.finding.settled_by}", decision.project]
    facts += [f"may be replaced by {later.url}" for later in decision.may_be_replaced_by]
    facts += [decision.weight, BY_A_MODEL if decision.title_written_by else None]
    return AnswerBlock(_joined(decision.url, *facts, decision.title), "\n".join(lines))


def lead_block(
    lead: Lead, decisions: Iterable[Decision], graph: Graph, mask: Masker
) -> AnswerBlock:
    """An episode that `why` found."""
    head = _joined(lead.episode.url, facts_of(lead, graph), lead.episode.title)
    return AnswerBlock(head, "\n".join(lines_of(lead, decisions, mask)))


def page_blocks(page: Page) -> Iterator[AnswerBlock]:
    words = page.introduction.turns[0].text if page.introduction else page.notice
    yield AnswerBlock(_joined(page.url, page.title, *map(_fact, page.facts)), words or "")
    for section in page.sections:
        if section.style not in _NOT_FOR_AGENTS:
            yield from _section_blocks(section)


def _section_blocks(section: Section) -> Iterator[AnswerBlock]:
    items = [item for part in (section, *section.folds) for item in part.items]
    heading = _joined(f"{'###' if section.is_part else '##'} {section.title}", *section.columns)
    if section.style == "chips":
        yield AnswerBlock(heading, ", ".join(item.link.text for item in items))
        return
    if section.title:
        yield AnswerBlock(heading)
    if section.style == "prose":
        yield from _prose_blocks(section)
        return
    yield from map(_item_block, items)
    if section.more:
        yield AnswerBlock(_joined(section.more.text, section.more.url))


def _prose_blocks(section: Section) -> Iterator[AnswerBlock]:
    """Yield an article, with the URLs of each sentence's turns in place of their quotations."""
    yield AnswerBlock(_joined(*map(_fact, section.items[0].facts)))
    for heading, sentences in paragraphs_of(section.items):
        lines = (" ".join([s.link.text, *map(_cited, s.facts)]) for s in sentences)
        yield AnswerBlock(f"### {heading or section.title}", "\n".join(lines))


def _item_block(item: Item) -> AnswerBlock:
    urls = dict.fromkeys(link.url for link in (item.link, item.quote) if link and link.url)
    # A record's address adds nothing to the address of its turn.
    cited = [url for url in urls if not any(other.startswith(f"{url}#") for other in urls)]
    head = _joined(*cited, item.link.text, *map(_fact, item.facts))
    return AnswerBlock(head, item.quote.text if item.quote else "")


def _cited(fact: Fact) -> str:
    return fact if isinstance(fact, str) else f"{fact.text} ({fact.url})"


def _fact(fact: Fact) -> str:
    return fact if isinstance(fact, str) else fact.text


def _joined(*facts: str | None) -> str:
    return " · ".join(filter(None, facts))
