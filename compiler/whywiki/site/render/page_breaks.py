"""Cutting the HTML of a long record into pages that a browser can load."""

import re
from collections import Counter

PAGE_BYTES = 600_000

# A page ends between turns if it can. Each element that a break would divide puts it off this far.
_BYTES_PER_OPEN_ELEMENT = PAGE_BYTES // 4
_DIVISIBLE = {
    *(b"section", b"div", b"details", b"blockquote", b"p", b"pre", b"code"),
    *(b"ul", b"ol", b"li", b"table", b"tbody"),
}
_VOID = {b"br", b"hr", b"img", b"input", b"wbr"}
# A tag, or some text that ends within neither an entity nor a character. Our text holds no `<`.
_TOKEN = re.compile(rb"<(/?)([\w-]+)[^>]*>|[^<]{1,10000}+[^<\n&]{0,1000}+[\x80-\xbf]*+")
_ID = re.compile(rb'<[^<>]* id="([^"]*)"')


def pages_of(html: bytes) -> list[bytes]:
    """Cut HTML into pages. An element that a break divides is closed, and opened again."""
    if len(html) <= PAGE_BYTES + _BYTES_PER_OPEN_ELEMENT:
        return [html]
    pages, start, reopened = [], 0, b""
    opened: list[tuple[bytes, bytes]] = []  # the name and the tag of each open element
    for token in _TOKEN.finditer(html):
        is_closing, name = token.groups()
        if is_closing:
            del opened[-1:]
            continue
        is_full = token.start() - start >= PAGE_BYTES + len(opened) * _BYTES_PER_OPEN_ELEMENT
        if is_full and token[0].strip() and all(kind in _DIVISIBLE for kind, _ in opened):
            closing = b"".join(b"</%b>" % kind for kind, _ in reversed(opened))
            pages.append(reopened + html[start : token.start()] + closing)
            reopened = b"".join(tag for _, tag in opened).replace(b"<details", b"<details open")
            start = token.start()
        if name and name not in _VOID and not token[0].endswith(b"/>"):
            opened.append((name, token[0]))
    return [*pages, reopened + html[start:]]


def anchors_in(html: bytes) -> list[str]:
    """Return the ids of a page's elements."""
    return [anchor.decode() for anchor in _ID.findall(html)]


def without_implied(anchors: list[list[str]]) -> list[list[str]]:
    """Leave out each page's anchors such as `a3-setup`, where `a3` is on that page alone."""
    pages_with = Counter(anchor for own in anchors for anchor in own)
    kept = []
    for own in anchors:
        whole = {anchor for anchor in own if pages_with[anchor] == 1}
        kept.append([a for a in own if "-" not in a or a.partition("-")[0] not in whole])
    return kept
