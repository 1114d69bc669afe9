"""Mermaid diagrams, drawn in Chromium. `visit` fails on any dialog or call to another host."""

from urllib.parse import unquote

from playwright.sync_api import expect

from conftest import session


def fenced(source):
    return f"```mermaid\n{source}\n```"


def show(wiki, visit, *sources):
    wiki.add("a.md", session("Draw it.", "\n\n".join(map(fenced, sources))))
    wiki.run("build")
    return visit(wiki.site, wiki.record("a.md")["url"])


def test_a_diagram_is_drawn_and_a_broken_one_shows_its_source(wiki, visit):
    page = show(wiki, visit, "flowchart LR\n  A[ --> ", "flowchart LR\n  整経 --> Weaving")
    broken, drawn = page.locator(".ww-diagram").all()
    expect(drawn.locator("img")).to_be_visible()
    expect(drawn.locator("pre")).to_be_hidden()
    assert "整経" in unquote(drawn.locator("img").get_attribute("src"))
    expect(broken.locator("img")).to_have_count(0)
    expect(broken.locator("pre")).to_be_visible()


def test_its_text_brings_no_link_style_or_setting(wiki, visit):
    source = """---
title: Loom
config: {themeCSS: ".node { fill: #123456 }"}
---
%%{init: {"themeVariables": {"primaryColor": "#123456"}}}%%
flowchart LR
  A["<b onclick='alert(1)'>Warp</b>"] --> B@{ img: "missing.png", label: "Weft" }
  style B fill:#123456; B --> Reed
  click A "elsewhere/"
  style A fill:#123456
  classDef default fill:#123456"""
    page = show(wiki, visit, source)
    svg = unquote(page.locator(".ww-diagram > img").get_attribute("src"))
    assert all(word in svg for word in ("Loom", "Warp", "Reed"))
    assert not any(word in svg for word in ("#123456", "elsewhere/", "missing.png"))
    expect(page.locator(".ww-diagram :is(a, b, svg:not(button *))")).to_have_count(0)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert not any("missing.png" in address for address in fetched)


def test_only_a_site_with_a_diagram_holds_mermaid(wiki):
    note = wiki.add("a.md", fenced("pie"))
    for _ in range(2):  # the second build reuses pages
        wiki.run("build")
        assert list(wiki.site.rglob("mermaid.min.js"))
    note.write_text("No diagram")
    wiki.run("build")
    assert not list(wiki.site.rglob("mermaid*"))
