"""The Markdown twin of each compiled page, for an agent that reads the site."""

import re
from functools import cache, partial
from urllib.parse import quote

from whywiki.site.pages.page import Page
from whywiki.site.render.html import root_of
from whywiki.site.render.markdown_page import PageWriter
from whywiki.site.render.markdown_turns import note_markdown, with_links
from whywiki.site.render.references import References

TWIN_NAME = "index.html.md"  # as the llms.txt proposal has it, for a URL with no file name

_HAS_NO_TWIN = re.compile(r"records/[0-9a-f]{12}/|search/|[^#]*[^/#](?:#|$)")


def twin_file(page: Page, introduction: str) -> tuple[str, bytes]:
    return page.url + TWIN_NAME, _writer(root_of(page.url)).page(page, [introduction]).encode()


def twin_introduction(page: Page, references: References) -> str:
    """Return a page's introduction as Markdown, with its links resolved."""
    note = page.introduction
    if not note:
        return ""

    def address_of(reference: str) -> str | None:
        target = references.target(reference, note)
        return target and _address(root_of(page.url), target.url)

    return with_links(note_markdown(note), address_of)


@cache
def _writer(root: str) -> PageWriter:
    return PageWriter(partial(_address, root))


def _address(root: str, url: str) -> str:
    twin = url if _HAS_NO_TWIN.match(url) else url.partition("#")[0] + TWIN_NAME
    return root + quote(twin, "/#")
