"""A section of prose as paragraphs, for each renderer to write in its own way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whywiki.site.pages.page import Fact, Item, Link


class ProseSentence(Item):
    """Its link holds its words, and its facts lead to its sources."""

    opens: str | None = None  # a paragraph under this heading, or under none if it is empty
    links: Sequence[Link] = ()  # among its words


class Paragraph(NamedTuple):
    heading: str  # above it, if any
    sentences: list[ProseSentence]


def paragraphs_of(items: Sequence[Item]) -> list[Paragraph]:
    """Group a section's sentences, and leave out its other items."""
    paragraphs: list[Paragraph] = []
    for item in (item for item in items if isinstance(item, ProseSentence)):
        if item.opens is not None or not paragraphs:
            paragraphs.append(Paragraph(item.opens or "", []))
        paragraphs[-1].sentences.append(item)
    return paragraphs


def runs_of(sentence: ProseSentence) -> Iterator[Fact]:
    """Cut a sentence into plain words and links."""
    rest = sentence.link.text
    for link in sentence.links:
        before, found, after = rest.partition(link.text) if link.text else ("", "", "")
        if found:
            yield before
            yield Link(found, link.url)
            rest = after
    yield rest
