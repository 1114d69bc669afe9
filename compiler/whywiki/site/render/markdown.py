"""A message's Markdown as HTML that runs nothing, fetches nothing and drops no word.

A link to something in the vault comes out as `<a data-ref="target">`, for `references.py`.
"""

import re
from html import escape, unescape
from urllib.parse import unquote

import comrak

from whywiki.locales import labels_for
from whywiki.site.render.diagrams import diagram_block
from whywiki.site.render.formulas import Formula, take_formulas, typeset, with_mathml, with_sources
from whywiki.site.render.highlight import code_block
from whywiki.site.render.obsidian import with_block_anchors, with_folding_callouts
from whywiki.site.render.shield import (
    EMBED,
    NUMBER,
    is_too_complex,
    pin_item_numbers,
    shield,
    unshield,
)
from whywiki.text.headings import heading_anchor

_COMMON = {
    "table": True,
    "strikethrough": True,
    "tasklist": True,
    "cjk_friendly_emphasis": True,
}
_OBSIDIAN = {
    "wikilinks_title_after_pipe": True,
    "ofm_callouts": True,
    "highlight": True,
    "footnotes": True,
    "inline_footnotes": True,
}
_EXTENSIONS = {
    False: comrak.ExtensionOptions(**_COMMON),  # type: ignore[arg-type]
    True: comrak.ExtensionOptions(**_COMMON, **_OBSIDIAN),  # type: ignore[arg-type]
}
# No `<` reaches the parser. `unsafe_` only keeps it from blanking the addresses that we vet below.
_RENDERING = comrak.RenderOptions(hardbreaks=True, unsafe_=True, escape=True, full_info_string=True)

EXTERNAL = re.compile(r"(?i)https?://|mailto:")
# comrak writes these attributes in any order.
_CODE = re.compile(
    r'<pre><code(?: class="language-([^"]*)"| data-meta="([^"]*)"| data-math-style="\w+")*>'
    r"([^<]*)</code></pre>"
)
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"(?: title="([^"]*)")? />')
_LINKED_IMAGE = re.compile(rf"(<a [^>]*>[^<]*){_IMAGE.pattern}")
_LINK = re.compile(
    rf'({EMBED}?)<a href="([^"]*)"(?: title="([^"]*)")?( data-wikilink="true")?>(.*?)</a>', re.S
)
_URL_CHAR = r"(?:[A-Za-z0-9\-._~:/?#@!$'()*+,;=%]|&amp;)"
_BARE_URL = re.compile(
    r"<a .*?</a>|<code[ >].*?</code>|<[^>]*>"
    rf"|(https?://[A-Za-z0-9]{_URL_CHAR}*+(?:(?<=/wiki/)[一-鿿々ァ-ー]++)?(?!\[))",
    re.S,
)
_CELL = re.compile(r"<t[dh][ >].*?</t[dh]>", re.S)
_CODE_TAG_OR_BREAK = re.compile(r"<code>.*?</code>|<[^>]*>|(&lt;(?i:br) ?/?&gt;)")
# Obsidian's plugins replace these blocks with what they find in the vault.
_QUERY_LANGUAGES = ("dataview", "dataviewjs", "tasks", "query", "base")
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.S)
_TAG = re.compile(r"<[^>]*>")
_PINNED_ITEM = re.compile(rf"<li>(\n<p>)?{NUMBER}(\d+){NUMBER}")


def plain_html(text: str) -> str:
    return f'<pre class="ww-plain">{escape(text, False)}</pre>'


def render(text: str, *, is_note: bool, anchor_prefix: str = "", language: str = "en") -> str:
    """With `anchor_prefix`, the text is part of a page and its headings rank below the page's."""
    if is_too_complex(text):
        return plain_html(text)
    source, formulas = take_formulas(text)
    source = pin_item_numbers(shield(source, is_note=is_note))
    html = comrak.markdown_to_html(source, _EXTENSIONS[is_note], None, _RENDERING)
    if NUMBER in html:
        html = _PINNED_ITEM.sub(r'<li value="\2">\1', html)
    # Each step is first ruled out by one character, which is far quicker to look for than several.
    if "[" in text and "<img" in html:
        html = _LINKED_IMAGE.sub(lambda image: image[1] + (image[3] or image[2]), html)
        html = _IMAGE.sub(_image_as_link, html)
    if "[" in text and "<a " in html:
        html = _LINK.sub(lambda link: _vetted(link, is_note), html)
    html = unshield(html, "&lt;")
    if ":" in html and "://" in html:
        html = _BARE_URL.sub(_linkified, html)
    if "<" in text and "<table>" in html:
        html = _CELL.sub(_with_line_breaks, html)
    if is_note and "^" in text:
        html = with_block_anchors(html, anchor_prefix)
    if is_note and "data-callout-fold" in html:
        html = with_folding_callouts(html)
    if "<h" in html:
        html = _anchor_headings(html, anchor_prefix, formulas)
    if formulas:
        html = with_mathml(html, formulas)
    if "<pre>" in html:
        html = _CODE.sub(lambda code: _fenced_block(code, is_note, language), html)
    return html


def _fenced_block(found: re.Match[str], is_note: bool, language: str) -> str:
    name, rest_of_info, code = found[1] or "", found[2] or "", found[3]
    if name.lower() == "mermaid":
        return diagram_block(code_block(code, "", rest_of_info), labels_for(language)["diagram"])
    if name == "math" and (formula := typeset(unescape(code), is_displayed=True)):
        return f"<p>{formula}</p>"
    if is_note and name in _QUERY_LANGUAGES:
        rest_of_info = f"{rest_of_info} · {labels_for(language)['query_not_run']}".lstrip()
    return code_block(code, name, rest_of_info)


def _with_line_breaks(cell: re.Match[str]) -> str:
    """A cell has no other way to break a line, so there `<br>` is not text."""
    return _CODE_TAG_OR_BREAK.sub(lambda found: "<br />" if found[1] else found[0], cell[0])


def _image_as_link(image: re.Match[str]) -> str:
    address, description, title = image.groups()
    attributes = f'href="{address}"' + (f' title="{title}"' if title else "")
    return f"{'' if EXTERNAL.match(address) else EMBED}<a {attributes}>{description}</a>"


def _vetted(link: re.Match[str], is_note: bool) -> str:
    embed, address, title, is_wikilink, label = link.groups()
    title = f" &quot;{title}&quot;" if title else ""
    target = escape(unshield(unquote(unescape(address)), "<"))
    if EXTERNAL.match(address) and not is_wikilink:
        address = re.sub("%EF%B7%92", "~", address)  # a shielded tilde
        return f'<a href="{address}" rel="noreferrer">{label or target}</a>{title}'
    if is_wikilink or (is_note and ":" not in address):
        flag = " data-embed" if embed else ""
        return f'<a data-ref="{target}"{flag}>{label or target}</a>{title}'
    if label == target:
        return f'<span class="ww-unlinked">{label}</span>{title}'
    return f'{embed}[{label}]<span class="ww-unlinked">({target}{title})</span>'


def _linkified(found: re.Match[str]) -> str:
    if not found[1]:
        return found[0]
    url = found[1].rstrip(".,;:!?'*")
    surplus = min(url.count(")") - url.count("("), len(url) - len(url.rstrip(")")))
    url = url[:-surplus] if surplus > 0 else url
    return f'<a href="{url}" rel="noreferrer">{url}</a>{found[1][len(url) :]}'


def _anchor_headings(html: str, prefix: str, formulas: list[Formula]) -> str:
    seen: dict[str, int] = {}

    def anchored(heading: re.Match[str]) -> str:
        name = heading_anchor(text_of(with_sources(heading[2], formulas)))
        seen[name] = seen.get(name, 0) + 1
        anchor = prefix + (name if seen[name] == 1 else f"{name}--{seen[name]}")
        level = min(6, int(heading[1]) + 2) if prefix else max(2, int(heading[1]))
        return f'<h{level} id="{anchor}">{heading[2]}</h{level}>'

    return _HEADING.sub(anchored, html)


def text_of(html: str) -> str:
    return unescape(_TAG.sub("", html) if "<" in html else html)
