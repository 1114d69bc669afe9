"""Compiled pages as HTML."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from urllib.parse import quote

from whywiki.knowledge.decisions.standing import STANDINGS
from whywiki.model import KINDS
from whywiki.site.pages.charts import CHARTS
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.site.pages.prose import paragraphs_of, runs_of

ASSETS_URL = "assets/whywiki"

Outline = list[tuple[str, str]]  # anchor and text, for the contents list


def root_of(url: str) -> str:
    """The way from the page at `url` back to the site's root."""
    return "../" * url.count("/")


def href(url: str, root: str) -> str:
    return root + quote(url, "/#")


def page_html(
    page: Page, *, with_title: bool = True, introduction: str = ""
) -> tuple[str, Outline]:
    root = root_of(page.url)
    parts = [head_html(page, with_title=with_title), introduction]
    parts += [f"<p>{escape(page.notice)}</p>"] if page.notice else []
    parts += [section_html(section, root) for section in page.sections]
    if page.pager:
        links = (Link(link.text, "") if link.url == page.url else link for link in page.pager)
        parts.append(f'<nav class="ww-pager">{" ".join(_fact(link, root) for link in links)}</nav>')
    if page.script:
        parts.append(f'<script type="module" src="{root}{ASSETS_URL}/{page.script}"></script>')
    listed = [section for section in page.sections if section.title and not section.is_part]
    return "\n".join(parts), [(section.key, section.title) for section in listed]


def head_html(page: Page, *, with_title: bool = True) -> str:
    title = f'<h1 class="ww-title">{escape(page.title)}</h1>' if with_title else ""
    return f'{title}<p class="ww-facts">{_facts(page.facts, root_of(page.url))}</p>'


def section_html(section: Section, root: str) -> str:
    if chart := CHARTS.get(section.style):
        body = chart(section, lambda url: href(url, root))
    elif section.style == "prose":
        body = _prose(section, root)
    else:
        body = _list(section, root)
    folds = "".join(
        f'<details class="ww-fold"><summary>{escape(fold.title)} ({len(fold.items)})</summary>'
        f'<div class="ww-section ww-{fold.style}">{_list(fold, root)}</div></details>'
        for fold in section.folds
        if fold.items
    )
    if section.more:
        body += f'<p class="ww-more">{_fact(section.more, root)}</p>'
    heading = _heading(section, root) if section.title else ""
    return f'<section class="ww-section ww-{section.style}">{heading}{body}{folds}</section>'


def _heading(section: Section, root: str) -> str:
    tag = "h3" if section.is_part else "h2"
    title = _fact(Link(section.title, section.url), root) if section.url else escape(section.title)
    return f'<{tag} id="{escape(section.key)}">{title}</{tag}>'


def _prose(section: Section, root: str) -> str:
    blocks = [f'<p class="ww-facts">{_facts(section.items[0].facts, root)}</p>']
    for heading, sentences in paragraphs_of(section.items):
        if heading:
            blocks.append(f"<h3>{escape(heading)}</h3>")
        blocks.append(f"<p>{' '.join(_sentence(sentence, root) for sentence in sentences)}</p>")
    return "\n".join(blocks)


def _sentence(sentence: Item, root: str) -> str:
    runs = (escape(run) if isinstance(run, str) else _fact(run, root) for run in runs_of(sentence))
    marks = "".join(_fact(fact, root) for fact in sentence.facts)
    return f"{''.join(runs)}<sup>{marks}</sup>"


def _table(section: Section, root: str) -> str:
    head = "".join(f'<th scope="col">{escape(column)}</th>' for column in section.columns)
    rows = "\n".join(
        f"<tr>{''.join(f'<td>{_fact(cell, root)}</td>' for cell in (item.link, *item.facts))}</tr>"
        for item in section.items
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{rows}\n</tbody></table>"


def _list(section: Section, root: str) -> str:
    if section.style == "table":
        return _table(section, root)
    items = "\n".join([_item(item, section.style, root) for item in section.items])
    return f"<ul>\n{items}\n</ul>" if items else ""


def _item(item: Item, style: str, root: str) -> str:
    link, facts = _fact(item.link, root), _facts(item.facts, root)
    quotation = f"<blockquote>{_fact(item.quote, root)}</blockquote>" if item.quote else ""
    link = f"<code>{link}</code>" if style == "code" else link
    if style == "quotes":
        return f'<li>{quotation}<span class="ww-facts">{facts} {link}</span></li>'
    return f'<li>{link} <span class="ww-facts">{facts}</span>{quotation}</li>'


def _facts(facts: Sequence[Fact], root: str) -> str:
    return " ".join([_fact(fact, root) for fact in facts])


@lru_cache(10_000)
def _fact(fact: Fact, root: str) -> str:
    if isinstance(fact, str):
        return f"<span>{escape(fact)}</span>"
    kind = fact.kind if fact.kind in (*KINDS, *STANDINGS, "major") else "unknown"
    badge = f' class="ww-kind ww-{kind}"' if fact.kind else ""
    if not fact.url:
        return f"<span{badge}>{escape(fact.text)}</span>"
    if fact.url.startswith(("https://", "http://")):
        return f'<a{badge} rel="noreferrer" href="{escape(fact.url)}">{escape(fact.text)}</a>'
    return f'<a{badge} href="{href(fact.url, root)}">{escape(fact.text)}</a>'
