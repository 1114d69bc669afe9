"""Formulas are typeset, and what only looks like one stays text."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whywiki.site.render.markdown import render, text_of


def message(text):
    return render(text, is_note=False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"so \(a_1 + b_1\) holds", "so a1+b1 holds"),
        ("so $a*b*c$ holds", "so a∗b∗c holds"),
        ("速さは$v = d/t$です", "速さはv=d/tです"),
        ("the $n$th, for $5", "the nth, for $5"),
        ("$5 buys $2x$", "$5 buys 2x"),
        ("\\[\np\n=\nq\n+ r\n\\]", "p=q+r"),
        ("$$\np\n\n=\nq\n$$", "p=q"),
        ("> $$\n> p\n> = q\n> $$", "p=q"),
        ("1. Then\n   \\[\n   p < q\n   \\]", "Then\np<q"),
        ("| a | b |\n|-|-|\n| \\(P(x|y)\\) | c |", "a\nb\n\n\n\n\nP(x|y)\nc"),
        ("```math\nx^2\n```", "x2"),
        (r"$$x = 5% + y$$", "x=5%+y"),
        (r"$$x \tag{7}$$", "x(7)"),
    ],
)
def test_a_formula_is_typeset_whole(text, words):
    html = message(text)
    assert html.count("<math") == 1
    assert text_of(html).strip() == words


@pytest.mark.parametrize(
    "text",
    [
        "Clay is $5 and glaze is $12.",
        "From $5-$10, or US$20 and 30$ a year",
        "$5/month or 50$ a year",
        "月$5、年なら50$です",
        "Set $HOME/$USER, ${A}-${B} and $(pwd)/$(date)",
        "$a=$b and $_GET[$key]",
        "kill $$ or wait for $$ to end",
        "Cheap ($), fair ($$) and dear ($$$)",
        "https://example.com/?$top=1&$ and so on",
    ],
)
def test_prices_and_variables_stay_text(text):
    assert text_of(message(text)).strip() == text


@pytest.mark.parametrize(
    "text",
    ["`$x$`", "```\n$$x$$\n```", "    $x$ \\(y\\)", "`a\n$x$`", r"\[1\] and \[see the note\]"],
)
def test_code_and_escaped_brackets_hold_no_formula(text):
    assert "<math" not in message(text)
    assert text_of(message(text)).count("$") == text.count("$")


def test_an_entity_cannot_stand_for_a_formula():
    assert "$x$" in message("$x$ &#xFDD8;7&#64984;")


def test_rows_of_a_display_stay_apart():
    assert message(r"$$a \\ b$$").count("<mtr>") == 2


@pytest.mark.parametrize(
    "text",
    [
        r"\(\frac{a\)",
        r"$\href{https://example.com}{<b>x</b>}$",
        r"$$\newcommand{\a}{\a\a}\a$$",
        r"$$\newcommand{\a}{" + r"\hat" * 300 + "}" + r"\a" * 90 + " x$$",
        "$" + "x^{" * 900 + "}" * 900 + "$",
        "$" + "x+" * 3000 + "x$",
    ],
)
def test_what_does_not_parse_shows_as_its_source(text):
    assert "<math" not in message(text) and "<b>" not in message(text)
    assert text_of(message(text)).strip() == text


def test_a_formula_brings_no_link_anchor_or_style():
    tex = r"\begin{equation}\label{q1}\color{red}\hspace{-90em}\eqref{x}\text{<i>}\end{equation}"
    html = message(f"$${tex}$$")
    assert "<math" in html
    assert not re.search("<a|<i>| id=|color|margin", html)


def test_a_heading_keeps_the_anchor_of_its_source():
    assert 'id="why-alpha-1"' in render(r"## Why $\alpha < 1$", is_note=True)


def test_only_a_page_with_a_formula_loads_the_font(wiki, visit):
    wiki.add("a.md", "$x^2$")
    wiki.add("b.md", "$2")
    wiki.run("build")
    for path, is_loaded in (("a.md", True), ("b.md", False)):
        page = visit(wiki.site, wiki.record(path)["url"])
        states = page.evaluate("document.fonts.ready.then(all => [...all].map(f => f.status))")
        assert ("loaded" in states) == is_loaded


PIECES = r"$ $$ \( \) \[ \] ` | > x { } ^ \frac \text{ <u> \" [a]( ) [[ ]] ![ \\ &".split()


@given(st.lists(st.sampled_from([*PIECES, "\n", " "]), max_size=30), st.booleans())
def test_no_mixture_leaves_a_placeholder_or_a_tag(pieces, is_note):
    html = render("".join(pieces), is_note=is_note)
    assert not re.search("[\ufdd0-\ufdef]|<u>|%EF%B7%98", html)
