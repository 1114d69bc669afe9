"""A section of prose as paragraphs, for each renderer to write in its own way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whywiki.site.pages.page import Fact, Item, Link


class Paragraph(NamedTuple):
    heading: str  # above it, if any
    sentences: list[Item]


def paragraphs_of(items: Sequence[Item]) -> list[Paragraph]:
    """Group the sentences: every item but the first, which says who wrote them."""
    paragraphs: list[Paragraph] = []
    for item in items[1:]:
        if item.opens is not None or not paragraphs:
            paragraphs.append(Paragraph(item.opens or "", []))
        paragraphs[-1].sentences.append(item)
    return paragraphs


def runs_of(sentence: Item) -> Iterator[Fact]:
    """Cut a sentence into plain words and links."""
    rest = sentence.link.text
    for link in sentence.links:
        before, found, after = rest.partition(link.text) if link.text else ("", "", "")
        if found:
            yield before
            yield Link(found, link.url)
            rest = after
    yield rest
