"""A message's Markdown as HTML that runs nothing, fetches nothing and drops no word.

A link to something in the vault comes out as `<a data-ref="target">`, for `references.py`.
"""

import re
from html import escape, unescape
from urllib.parse import unquote

import comrak

from whywiki.site.render.highlight import code_block
from whywiki.site.render.shield import (
    EMBED,
    NUMBER,
    is_too_complex,
    pin_item_numbers,
    shield,
    unshield,
)

_COMMON = {
    "table": True,
    "strikethrough": True,
    "tasklist": True,
    "math_dollars": True,
    "math_latex": True,
    "cjk_friendly_emphasis": True,
}
_OBSIDIAN = {
    "wikilinks_title_after_pipe": True,
    "ofm_callouts": True,
    "highlight": True,
    "footnotes": True,
}
_EXTENSIONS = {
    False: comrak.ExtensionOptions(**_COMMON),  # type: ignore[arg-type]
    True: comrak.ExtensionOptions(**_COMMON, **_OBSIDIAN),  # type: ignore[arg-type]
}
# No `<` reaches the parser. `unsafe_` only keeps it from blanking the addresses that we vet below.
_RENDERING = comrak.RenderOptions(hardbreaks=True, unsafe_=True, escape=True, full_info_string=True)

EXTERNAL = re.compile(r"(?i)https?://|mailto:")
# comrak writes these two attributes in either order.
_CODE = re.compile(
    r'<pre><code(?: class="language-([^"]*)"| data-meta="([^"]*)")*>([^<]*)</code></pre>'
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
_MATH = re.compile(r'<span data-math-style="(inline|display)">([^<]*)</span>')
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.S)
_TAG = re.compile(r"<[^>]*>")
_BLOCK_ID = re.compile(r"(?<=[\s>])\^[A-Za-z0-9-]+(?=</p>|</li>)")
_PINNED_ITEM = re.compile(rf"<li>(\n<p>)?{NUMBER}(\d+){NUMBER}")
_NOT_IN_ANCHOR = re.compile(r"[^\w^]+")


def heading_anchor(text: str) -> str:
    """Made of the words alone, so that it survives headings being added above."""
    return _NOT_IN_ANCHOR.sub("-", text[:200].lower()).strip("-")[:60] or "section"


def plain_html(text: str) -> str:
    return f'<pre class="ww-plain">{escape(text, False)}</pre>'


def render(text: str, *, is_note: bool, anchor_prefix: str = "") -> str:
    """With `anchor_prefix`, the text is part of a page and its headings rank below the page's."""
    if is_too_complex(text):
        return plain_html(text)
    source = pin_item_numbers(shield(text, is_note=is_note))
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
    if "<pre>" in html:
        html = _CODE.sub(lambda code: code_block(code[3], code[1] or "", code[2] or ""), html)
    if ("$" in text or "\\" in text) and "data-math" in html:
        html = _MATH.sub(_math, html)
    if is_note:
        html = _BLOCK_ID.sub(
            lambda block: f'<span id="{anchor_prefix}{block[0].lower()}"></span>', html
        )
    return _anchor_headings(html, anchor_prefix) if "<h" in html else html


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


def _math(found: re.Match[str]) -> str:
    sign = "$" if found[1] == "inline" else "$$"
    return f'<span class="ww-math">{sign}{found[2]}{sign}</span>'


def _anchor_headings(html: str, prefix: str) -> str:
    seen: dict[str, int] = {}

    def anchored(heading: re.Match[str]) -> str:
        name = heading_anchor(text_of(heading[2]))
        seen[name] = seen.get(name, 0) + 1
        anchor = prefix + (name if seen[name] == 1 else f"{name}--{seen[name]}")
        level = min(6, int(heading[1]) + 2) if prefix else max(2, int(heading[1]))
        return f'<h{level} id="{anchor}">{heading[2]}</h{level}>'

    return _HEADING.sub(anchored, html)


def text_of(html: str) -> str:
    return unescape(_TAG.sub("", html) if "<" in html else html)
