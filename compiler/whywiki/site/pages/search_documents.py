"""Pages as documents for the search index: the ones people write, and the compiled ones."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from whywiki.errors import SkipFile
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.standing import standing_of
from whywiki.knowledge.timeline import LEVELS, periods
from whywiki.model import Turn
from whywiki.search.document import Document, SearchedText
from whywiki.site.pages.decision_log import LOG_URL
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.page import Page, Section
from whywiki.site.pages.timeline_pages import period_link
from whywiki.site.render.markdown_page import text_of
from whywiki.vault.note import Note, read_text
from whywiki.vault.privacy.masking import Masker

_SEARCHED = ("prose", "quotes", "events")


def page_documents(
    pages_of: Callable[[str], list[Page]],
    on_page: Callable[[Page], Page],
    parts: Parts,
    authored: Mapping[str, Path],
    mask: Masker,
) -> Iterator[list[Document]]:
    """A part at a time, the decisions first. `on_page` adds a page's article."""
    graph = parts.graph
    pages = {page.url: page for page in pages_of("decisions")}
    yield [_decision_document(pages[d.url], d) for d in graph.decisions]
    yield [d for url, file in sorted(authored.items()) for d in authored_document(url, file, mask)]
    # A period's quotations would only repeat the records, so the index need not wait for them.
    yield [_compiled_document(page) for page in _period_pages(parts, on_page)]
    subjects = [*pages_of("projects"), *pages_of("topics")]
    yield [_compiled_document(page) for page in subjects if "_" not in page.url]


def _period_pages(parts: Parts, on_page: Callable[[Page], Page]) -> Iterator[Page]:
    """Yield each period with its article alone. Six hours are listed only if they have one."""
    labels = parts.labels
    for level in LEVELS:
        for period in periods(parts.graph.history, level):
            count = labels.count("record_count", len(period.records))
            page = on_page(Page(period.url, period_link(period, labels).text, [count]))
            if level != "hours" or page.sections:
                yield page


def authored_document(url: str, file: Path, mask: Masker) -> Iterator[Document]:
    try:
        note = Note(file.name, read_text(file), clean=mask)
    except SkipFile:  # MkDocs reports its own pages
        return
    title = mask(note.field("title") or note.inferred_title() or note.stem)
    yield _document(url, title, [turn.text for turn in note.turns])


def _decision_document(page: Page, decision: Decision) -> Document:
    document = _compiled_document(page, decision.date, standing_of(decision))
    return document._replace(title_written_by=decision.title_written_by or "")


def _compiled_document(page: Page, date: str | None = None, status: str | None = None) -> Document:
    """Lists of titles would only repeat the records in every result.

    A snippet names its section, or an option that was not chosen would read as the choice.
    """
    sections = [section for section in page.sections if section.style in _SEARCHED]
    texts = {section.key: "\n".join(_quotations(section)) for section in sections}
    turns = [Turn("note", text, anchor) for anchor, text in texts.items() if text]
    if page.introduction:
        turns.append(Turn("note", page.introduction.turns[0].text))
    if not turns:
        turns.append(Turn("note", " · ".join(map(text_of, page.facts))))
    captions = {section.key: section.title for section in sections}
    card = (page.url, page.title, date, status, None)
    return Document(card, page.title, [SearchedText(turn) for turn in turns], captions=captions)


def _quotations(section: Section) -> Iterator[str]:
    """A decision is found by its own page, whose card shows whether it stands."""
    for item in section.items:
        if section.style == "prose":
            yield item.link.text
        elif item.quote and not item.link.url.startswith(LOG_URL):
            yield item.quote.text


def _document(url: str, title: str, texts: list[str]) -> Document:
    entries = [SearchedText(Turn("note", text)) for text in texts]
    return Document((url, title, None, None, None), title, entries)
