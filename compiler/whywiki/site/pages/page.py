"""A compiled page as plain data, which `html.py` and `markdown_wiki.py` each render.

Every string here is text, never markup.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from whywiki.model import Record


class Link(Struct, frozen=True):
    text: str
    url: str  # from the site's root
    kind: str | None = None  # shown as the badge of that record kind, or decision status


Fact = str | Link
Style = Literal[
    "quotes",
    "list",
    "chips",
    "cards",
    "decisions",
    "episodes",
    "code",
    "prose",
    "table",
    "bars",
    "calendar",
    "events",
    "heading",
    "trend",
]


class Item(Struct):
    link: Link
    facts: Sequence[Fact] = ()
    quote: Link | None = None
    amount: int = 0  # its size in a chart
    value: float = 0  # its height in a trend
    opens: str | None = None  # in prose, a paragraph: under this heading, or none if it is empty
    links: Sequence[Link] = ()  # among the words of a sentence


class Section(Struct):
    key: str  # its anchor
    title: str  # with none, it continues the section before it
    style: Style
    items: list[Item]
    folds: "list[Section]" = []  # closed until the reader opens them
    columns: Sequence[str] = ()  # of a table: over each item's link, then over its facts
    url: str = ""  # where its title leads
    is_part: bool = False  # it stands under the last section of the style `heading`
    more: Link | None = None  # of a shortened list: how much it shows, and where the rest is


class Page(Struct):
    url: str
    title: str
    facts: Sequence[Fact] = ()
    sections: list[Section] = []
    pager: list[Link] = []
    notice: str | None = None
    introduction: Record | None = None  # someone's own words, above the sections
    script: str | None = None  # one of our assets, which adds to the page
    files: dict[str, str] = {}  # what the script reads, written beside the page

    def __post_init__(self) -> None:
        self.sections = [s for s in self.sections if s.items or s.folds or s.style == "heading"]


def items_of(pages: Iterable[Page]) -> Iterator[Item]:
    """Every line of these pages, folded or not."""
    sections = [section for page in pages for section in page.sections]
    while sections:
        section = sections.pop()
        yield from section.items
        sections += section.folds


def file_of(url: str) -> str:
    """The Markdown file that stands for a page: `topics/sqlite/` is `topics/sqlite.md`."""
    path, mark, anchor = url.partition("#")
    return (f"{path[:-1]}.md" if path.count("/") > 1 else f"{path}index.md") + mark + anchor


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"
