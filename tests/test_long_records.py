"""A long record has several pages, and every link to it still arrives."""

import random
import re
from html import unescape
from html.parser import HTMLParser

import pytest

from conftest import session
from whywiki.site.render import page_breaks
from whywiki.site.render.markdown import render

FILLER = "The shelves were counted again, and every label matched its entry. " * 4
TURNS = 60


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(page_breaks, "PAGE_BYTES", 8000)
    monkeypatch.setattr(page_breaks, "_BYTES_PER_OPEN_ELEMENT", 2000)


@pytest.fixture
def long_session(wiki):
    messages = []
    for number in range(1, TURNS + 1):
        messages += [f"Count shelf {number}.", f"### 棚の確認\n\n{FILLER}"]
    messages[-1] += "\n\nA marmalade jar stood on the last one."
    wiki.add("long.md", session(*messages))
    wiki.run("build")
    return wiki.record("long.md")["url"]


def pages_at(wiki, url):
    later = wiki.site.glob(f"{url[:-1]}_*/index.html")
    return [wiki.page(url), *(file.read_text("utf-8") for file in later)]


def follow_first_hit(visit, wiki, word):
    page = visit(wiki.site, f"search/?q={word}")
    page.click(".ww-hits a[href*='#']")
    page.wait_for_selector("mark.ww-found")
    return page


def test_each_turn_is_on_one_page_and_a_shortened_record_has_one_page(wiki, long_session):
    pages = pages_at(wiki, long_session)
    assert len(pages) > 2
    for number in range(1, TURNS + 1):
        assert sum(f'id="a{number}"' in page for page in pages) == 1
    assert f'href="#q{TURNS}"' not in pages[0]

    wiki.add("long.md", session("Count shelf 1.", FILLER))
    wiki.run("build")
    url = wiki.record("long.md")["url"]
    assert [file.name for file in wiki.site.glob(f"{url[:-1]}*/*")] == ["index.html"]


@pytest.mark.parametrize("anchor", ["q1", f"a{TURNS}", "a45-棚の確認"])
def test_an_anchor_at_the_records_address_opens_its_turn(wiki, long_session, visit, anchor):
    page = visit(wiki.site, f"{long_session}#{anchor}")
    assert page.wait_for_selector(":target").get_attribute("id") == anchor


def test_a_search_hit_is_marked_on_a_later_page(wiki, long_session, visit):
    page = follow_first_hit(visit, wiki, "marmalade")
    assert re.search(rf"_\d+/#a{TURNS}$", page.url)
    assert page.inner_text("mark.ww-found") == "marmalade"


def test_a_search_hit_is_found_in_a_note_that_runs_over_many_pages(wiki, visit):
    paragraphs = [FILLER] * 200
    paragraphs[120] = "A marmalade jar stood behind the atlases."
    wiki.add("Stock.md", "\n\n".join([*paragraphs, "See [[Other]]."]))
    wiki.add("Other.md", "Another note.")
    wiki.run("build")
    pages = pages_at(wiki, wiki.record("Stock.md")["url"])
    assert any(f'{wiki.record("Other.md")["url"]}">Other</a>' in page for page in pages[1:])
    page = follow_first_hit(visit, wiki, "marmalade")
    assert re.search(r"_\d+/", page.url)
    assert page.inner_text("mark.ww-found") == "marmalade"


class _Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.opened, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, _):
        self.opened.append(tag)

    def handle_endtag(self, tag):
        assert self.opened.pop() == tag

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("seed", range(5))
def test_pages_are_well_formed_and_lose_no_character(seed):
    chance = random.Random(seed)
    blocks = [
        lambda size: "長い段落 & <b> 🙂" * size,
        lambda size: "```\n" + "if a < b && 棚:\n" * size + "```",
        lambda size: "- **one** [link](https://example.org)\n  - [ ] two\n" * size,
        lambda size: "| a | b |\n|---|---|\n" + "| $x^2$ | `y` |\n" * size,
        lambda size: "> quoted\n" * size,
    ]
    texts = [chance.choice(blocks)(chance.choice([3, 300, 2500])) for _ in range(12)]
    html = "\n".join(f"<section>{render(text, is_note=False)}</section>" for text in texts)
    pages = page_breaks.pages_of(html.encode())
    readers = [_Reader(page.decode()) for page in pages]
    assert len(pages) > 1
    assert max(map(len, pages)) < 40_000
    assert all(not reader.opened for reader in readers)
    assert "".join(reader.text for reader in readers) == unescape(re.sub("<[^>]*>", "", html))
