"""Pages as documents for the search index: the ones people write, and the compiled ones."""

from collections.abc import Iterator
from pathlib import Path

from whywiki.errors import SkipFile
from whywiki.model import Turn
from whywiki.search.segment import Document
from whywiki.site.page import Page
from whywiki.vault.masking import mask
from whywiki.vault.note import Note, read_text


def authored_document(url: str, file: Path) -> Iterator[Document]:
    try:
        note = Note(file.name, read_text(file), clean=mask)
    except SkipFile:  # MkDocs reports its own pages
        return
    if not note.is_private:
        title = mask(note.field("title") or note.inferred_title() or note.stem)
        yield _document(url, title, [(turn.text, "") for turn in note.turns])


def compiled_document(page: Page) -> Document:
    """Lists of titles and a period's quotations would only repeat the records in every result."""
    is_quoting = page.url.startswith(("topics/", "decisions/"))
    quotations = [
        ("\n".join(item.quote.text for item in section.items if item.quote), section.key)
        for section in page.sections
        if is_quoting and section.style == "quotes"
    ]
    facts = " · ".join(fact if isinstance(fact, str) else fact.text for fact in page.facts)
    return _document(page.url, page.title, quotations or [(facts, "")])


def _document(url: str, title: str, parts: list[tuple[str, str]]) -> Document:
    turns = [Turn("note", text, anchor) for text, anchor in parts]
    return Document((url, title, None, None, None), title, turns)
