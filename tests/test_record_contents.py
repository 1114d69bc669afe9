"""What a record's page lists beside and above its turns."""

import re

from test_fixtures import note_of

RETRY = """User: Add a retry to the invoice upload
Edit: upload.py
Assistant: 1. Invoice uploads retry three times
2. Failed uploads are listed on the dashboard
User: push
Assistant: Pushed.
"""
ICONS = """User: By the way, the sidebar icons look blurry
Edit: icons.css
Commit: Draw sidebar icons as vectors
"""


def page_of(wiki, text):
    wiki.add("s.md", note_of(text))
    wiki.run("build")
    return wiki.page(wiki.rows("episodes")[0]["url"].partition("/#")[0])


def contents(page):
    links = re.findall(r'<a href="#(q\d+)" class="md-nav__link">(.*?)</a>', page, re.S)
    return {anchor: re.sub("<[^>]+>", "", words).strip() for anchor, words in links}


def test_the_contents_are_the_episodes(wiki):
    assert contents(page_of(wiki, RETRY + ICONS)) == {
        "q1": "Add a retry to the invoice upload",
        "q3": "Draw sidebar icons as vectors",
    }


def test_one_episode_lists_the_prompts_that_name_a_matter(wiki):
    assert list(contents(page_of(wiki, RETRY))) == ["q1"]


def test_a_result_parts_the_items_of_a_list(wiki):
    assert "retry three times · Failed uploads are listed" in page_of(wiki, RETRY)
