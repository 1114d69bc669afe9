"""The manual's links lead somewhere, and the README lists every page."""

import re

import pytest
from markdown_it import MarkdownIt

from conftest import REPOSITORY

README = REPOSITORY / "README.md"
PAGES = sorted((REPOSITORY / "docs").glob("*.md"))


def tokens_of(file):
    return MarkdownIt("commonmark").enable("table").parse(file.read_text("utf-8"))


def anchors_of(file):
    """The anchors that GitHub gives the headings."""
    tokens = tokens_of(file)
    titles = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(file):
    """Each link within the repository, as a file and an anchor."""
    spans = [span for token in tokens_of(file) for span in token.children or ()]
    for span in spans:
        address = span.attrs.get("href") or span.attrs.get("src")
        if address and "://" not in address:
            name, _, anchor = address.partition("#")
            yield (file.parent / name).resolve() if name else file, anchor


@pytest.mark.parametrize(
    "file", [README, REPOSITORY / "CHANGELOG.md", *PAGES], ids=lambda file: file.name
)
def test_every_link_leads_to_a_file_and_a_heading(file):
    for target, anchor in links_of(file):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{target.name}#{anchor}"


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES} <= {target for target, _ in links_of(README)}
