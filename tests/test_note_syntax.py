"""Obsidian's smaller syntax, line breaks in cells, and how turns taken back are shown."""

import re

import pytest

from whywiki.site.render.markdown import render, text_of

SOURCE = """\
## Yarns
| Yarn | Tex |
|---|---|
| linen | 30 |

^table

| Reed |
|---|
| fine |
^close

> [!tip]
> Wet it first.

^callout

- warp ^item
  - sized
- weft

```sh
wind

beam ^not-an-id
```

^code

Beat gently
and evenly. ^words

![[loom.png]]^picture
"""


def note_html(wiki, path):
    wiki.run("build")
    return re.search(r'id="note">(.*)</section>', wiki.page(wiki.record(path)["url"]), re.S)[1]


def test_a_block_embed_shows_that_block_alone(wiki):
    expected = {
        "table": ("<table>", "Yarn Tex linen 30"),
        "close": ("<table>", "Reed fine"),
        "callout": ('class="callout"', "Tip Wet it first."),
        "item": ("<li>", "warp sized"),
        "code": ("<pre>", "wind beam ^not-an-id"),
        "words": ("<p>", "Beat gently and evenly."),
        "picture": ("<img", ""),
        "not-an-id": ("<a ", ""),
    }
    wiki.add("Source.md", SOURCE)
    wiki.add("loom.png", b"\x89PNG\0")
    wiki.add("Embeds.md", "\n\n---\n\n".join(f"![[Source#^{name}|§]]" for name in expected))
    embeds = note_html(wiki, "Embeds.md").split("</section>")[0].split("<hr />")
    for html, (tag, words) in zip(embeds, expected.values(), strict=True):
        assert tag in html
        assert " ".join(text_of(html).replace("§", "").split()) == words
    assert re.findall(r"\^[\w-]+", text_of(note_html(wiki, "Source.md"))) == ["^not-an-id"]


def test_a_picture_takes_its_width_from_its_label(wiki):
    wiki.add("loom.png", b"\x89PNG\0")
    wiki.add("a.md", "![a loom|120](loom.png) ![[loom.png|a frame|80x60]] ![[loom.png|40]]")
    sizes = re.findall(r'alt="([^"]*)" width="(\d+)"', note_html(wiki, "a.md"))
    assert sizes == [("a loom", "120"), ("a frame", "80"), ("loom.png", "40")]


def test_callouts_fold_within_each_other():
    html = render("> [!note]- Outer\n> > [!tip]\n> > a\n>\n> > [!tip]+ Inner\n> > b", is_note=True)
    assert re.findall(r"<details[^>]*?( open)?>", html) == ["", " open"]
    assert html.rstrip().endswith("</div>\n</details>\n</div>\n</details>")


def test_an_inline_footnote_moves_to_the_foot():
    text, foot = render("Linen^[wet-spun] lasts.", is_note=True).split('class="footnotes"')
    assert "wet-spun" in foot and "wet-spun" not in text


@pytest.mark.parametrize(("language", "label"), [("en", "not run"), ("ja", "実行されません")])
def test_a_query_is_labelled_as_not_run(language, label):
    assert label in render("```dataview\nLIST\n```", is_note=True, language=language)


def test_br_breaks_a_line_in_a_cell_and_nowhere_else():
    html = render("a<br>b\n\n| h |\n|-|\n| c<br>d<BR/>e `<br>` <br x> |", is_note=False)
    assert "<p>a&lt;br&gt;b</p>" in html
    assert "<td>c<br />d<br />e <code>&lt;br&gt;</code> &lt;br x&gt;</td>" in html


def test_a_bar_in_code_does_not_end_its_cell():
    html = render("| a | b |\n|-|-|\n| `x || y` | or |", is_note=False)
    assert "<td><code>x || y</code></td>\n<td>or</td>" in html


@pytest.mark.parametrize(("language", "mark"), [("en", "Taken back"), ("ja", "取り消し済み")])
def test_turns_taken_back_stand_apart_from_tool_calls(wiki, visit, language, mark):
    calls = "".join(f"### Tool {n} · Bash\n\nls\n\n" for n in (1, 2, 3))
    wiki.add(
        "a.md",
        "---\nsession_id: s\n---\n## Transcript\n\n### User 1 · Rewound user turn\n\n"
        f"Use **wool**.\n\n{calls}### User 2\n\nUse linen.\n",
    )
    wiki.configure({"theme": {"name": "material", "language": language}})
    wiki.run("build")
    page = visit(wiki.site, wiki.record("a.md")["url"])
    assert page.locator(".ww-taken-back #q1 strong").is_visible()
    assert mark in page.locator("#q1 .ww-who").inner_text()
    assert page.locator(".ww-taken-back :is(#q2, #t1)").count() == 0
