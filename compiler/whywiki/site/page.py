"""A compiled page as plain data, which `html.py` and `markdown_wiki.py` each render.

Every string here is text, never markup.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct


class Link(Struct, frozen=True):
    text: str
    url: str  # from the site's root
    kind: str | None = None  # shown as the badge of that record kind, or decision status


Fact = str | Link


class Item(Struct):
    link: Link
    facts: Sequence[Fact] = ()
    quote: Link | None = None


class Section(Struct):
    key: str
    title: str
    style: Literal["quotes", "list", "chips", "cards", "decisions", "code"]
    items: list[Item]


class Page(Struct):
    url: str
    title: str
    facts: Sequence[Fact] = ()
    sections: list[Section] = []
    pager: list[Link] = []
    notice: str | None = None
    script: str | None = None  # one of our assets, which adds to the page
    files: dict[str, str] = {}  # what the script reads, written beside the page

    def __post_init__(self) -> None:
        self.sections = [section for section in self.sections if section.items]


def file_of(url: str) -> str:
    """The Markdown file that stands for a page: `topics/sqlite/` is `topics/sqlite.md`."""
    path, mark, anchor = url.partition("#")
    return (f"{path[:-1]}.md" if path.count("/") > 1 else f"{path}index.md") + mark + anchor
