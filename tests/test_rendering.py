"""A message's text stays text, and all of it is shown."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whywiki.site.render.markdown import render, text_of


def message(text):
    return render(text, is_note=False, anchor_prefix="a1-")


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes


def assert_inert(html):
    markup = Markup(html)
    assert not markup.tags & {"script", "img", "iframe", "style", "t"}
    for name, value in markup.attributes:
        assert not name.startswith("on") and name not in ("src", "style")
        assert name != "href" or not re.match(r"(?i)\s*(javascript|data):", value)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("これは**「重要」**です", "これは<strong>「重要」</strong>です"),
        ("手順:\n- a\n  - b", "<ul>\n<li>a\n<ul>\n<li>b</li>"),
        ("10~20件、30~40件 ~~旧~~", "10~20件、30~40件 <del>旧</del>"),
        ("https://example.com/を見て", '">https://example.com/</a>を見て'),
        ("(https://example.com/~a_(b)).", '">https://example.com/~a_(b)</a>).'),
        ("[x](https://example.com/~a)", '<a href="https://example.com/~a"'),
        ("<details>\n\none\n\ntwo", "<p>&lt;details&gt;</p>\n<p>one</p>\n<p>two</p>"),
        ("![pixel](https://example.com/p.png)", '<a href="https://example.com/p.png"'),
        ("1. yes\n3. no", '<li value="3">no</li>'),
        ("```python\nif a < b: pass\n```", '<span class="k">if</span> a <span class="o">&lt;'),
        ('```python\nu = "https://example.com"\n```', '<span class="o">=</span>'),
        ("```mermaid\na --> b\n```", "<pre><code>a --&gt; b"),
        ("## 決定", '<h4 id="a1-決定">'),
        ("## 背景\n## 決定", '<h4 id="a1-決定">'),
    ],
)
def test_markup(text, html):
    assert html in message(text)
    assert_inert(message(text))


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[x](javascript:alert)",
        "[file](src/main.py)",
        '{: onclick="x" } {% raw %} --8<-- "file"',
        "Vec<T> <system-reminder> <!-- a comment -->",
        "[決定]: SQLiteを採用する",
        "[^1]: an unused footnote",
        "[[ -f x ]] [[a.b]] #include",
        "$HOME/$USER and $5",
    ],
)
def test_shown_exactly_as_typed(text):
    assert text_of(message(text)).strip() == text
    assert_inert(message(text))


@pytest.mark.parametrize("is_note", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "| one | two |\n|---|---|\n| three | four | five | six |",
        "one | two\n--|--\nthree | four | five",
        "> | one |\n> |:-|\n> | two | three |",
        "```text title\ncode\n```\n\n```メモ\ncode\n```",
        '[label](http://label "tooltip")',
        "[^unused]: footnote words",
        "".join(f"{'  ' * depth}- level{depth}\n" for depth in range(12)),
    ],
)
def test_no_word_is_dropped(text, is_note):
    shown = text_of(render(text, is_note=is_note))
    assert [word for word in re.findall(r"\w+", text) if word not in shown + "http"] == []


@pytest.mark.parametrize(
    "text",
    ["a@example.com " * 20_000, ">" * 20_000 + " deep", "- " * 20_000 + "deep"],
    ids=["addresses", "quotes", "lists"],
)
def test_past_the_limits_a_message_is_plain_and_whole(text):
    assert message(text).startswith('<pre class="ww-plain">')
    assert text_of(message(text)) == text


def test_long_code_is_whole_but_not_highlighted():
    code = "int a;" + "\n" * 8000 + "int b;\n"
    assert f"<code>{code}</code>" in message(f"```c\n{code}```")


PIECES = [
    *(
        "<",
        ">",
        '"',
        "'",
        "[",
        "]",
        "(",
        ")",
        "![",
        "](",
        "[[",
        "]]",
        "`",
        "```",
        "\n",
        "\n\n",
        " ",
    ),
    *("<script>", "javascript:", "https://a.b/", " onclick=", "&#xFDD0;", "&lt;", "$", "|", "\\"),
    *("# ", "> [!x]", "^a", "[^a]", ":", "1. ", "3. ", "img src"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.booleans())
def test_nothing_becomes_script(pieces, is_note):
    assert_inert(render("".join(pieces), is_note=is_note))
