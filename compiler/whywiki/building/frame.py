"""Frames: placeholder pages that the theme builds once, and that we then fill thousands of times.

The theme, `mkdocs.yml` and `overrides/` thus govern every page, and recorded text never meets
MkDocs's Markdown extensions.
"""

import re
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from whywiki.errors import WhywikiError
from whywiki.site.render.html import Outline

TITLE, CONTENT, _OUTLINE = "WHYWIKITITLE", "WHYWIKICONTENT", "whywikioutline"
FRAME_NAME = "whywiki-frame"
PLACEHOLDER = f"\n\n<div>{CONTENT}</div>\n\n## {_OUTLINE}\n"
# A frame's relative links hold only for pages that stand at `section/name/`.
NEEDS_DIRECTORY_URLS = "whywiki needs use_directory_urls: true"
NOT_OFFLINE = (
    f"{NEEDS_DIRECTORY_URLS}, so it cannot work with the `offline` plugin or another that turns "
    "this off. Remove that plugin. To read the wiki without a server, write it as Markdown with "
    "`whywiki build --markdown FOLDER`."
)

_OWN_MARKUP = re.compile(rf"(?:<h1[^>]*>{TITLE}.*?</h1>\s*)?<div>{CONTENT}</div>.*?</h2>", re.S)
_OUTLINE_ITEM = re.compile(rf'<li(?:(?!<li).)*?href="#{_OUTLINE}".*?</li>', re.S)
_FRAME_URL = re.compile(rf"{FRAME_NAME}/\w+/")
_OUTLINE_SLOT, _URL_SLOT = "WHYWIKIITEMS", "WHYWIKIURL"
_SKIP_LINK = re.compile(f"#(?:{_OUTLINE}|{TITLE.lower()})")
_SLOT = re.compile(f"({TITLE}|{CONTENT}|{_OUTLINE_SLOT}|{_URL_SLOT})")
_INDENT = re.compile(r"(<(pre|script|textarea)\b.*?</\2>)|\s*\n\s*", re.S)


def placeholder_source(title: str) -> str:
    return f"---\ntitle: {title}\n---\n\n# {TITLE}"


class Frame(NamedTuple):
    pieces: list[bytes]  # every second one names a slot

    @staticmethod
    def cut(html: str) -> "Frame":
        """Cut a placeholder page that the theme built at the places that we fill."""
        html, found = _OWN_MARKUP.subn(f'<div id="ww-content" class="ww">{CONTENT}</div>', html)
        if not found:
            raise WhywikiError("The theme left a page's content out. Check your overrides.")
        html = _FRAME_URL.sub(_URL_SLOT, _OUTLINE_ITEM.sub(_OUTLINE_SLOT, html))
        html = _SKIP_LINK.sub("#ww-content", html)
        # The theme's indentation is a third of every page.
        html = _INDENT.sub(lambda space: space[1] or "\n", html)
        return Frame([piece.encode() for piece in _SLOT.split(html)])

    def fill(self, url: str, title: str, content: bytes, outline: Outline) -> bytes:
        """Return a whole page in this frame."""
        items = "".join(
            f'<li class="md-nav__item"><a href="#{quote(anchor)}" class="md-nav__link">'
            f'<span class="md-ellipsis">{escape(text)}</span></a></li>'
            for anchor, text in outline
        )
        items = items or '<li class="ww-no-outline"></li>'
        values = {
            TITLE.encode(): escape(title).encode(),
            CONTENT.encode(): content,
            _OUTLINE_SLOT.encode(): items.encode(),
            _URL_SLOT.encode(): quote(url).encode(),
        }
        pieces = self.pieces.copy()
        pieces[1::2] = [values[slot] for slot in pieces[1::2]]
        return b"".join(pieces)
