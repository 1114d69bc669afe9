"""Every file that whywiki adds to the site that MkDocs built."""

import gzip
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from whywiki.building.frame import FRAME_NAME, TITLE, Frame
from whywiki.building.twin_files import twin_file
from whywiki.locales import Labels
from whywiki.site.pages.page import Page
from whywiki.site.render.feed import FEED_URL
from whywiki.site.render.html import ASSETS_URL, page_html, root_of
from whywiki.site.render.record_html import RecordSheet, anchors_file, record_pages
from whywiki.site.render.turns_html import Body
from whywiki.site.scripts import minified

SECTIONS = ("projects", "decisions", "topics", "timeline", "memory", "records", "search")
INDEX_URL = "search/data/"
SCRIPT, STYLESHEET = f"{ASSETS_URL}/whywiki.js", f"{ASSETS_URL}/whywiki.css"

_ASSETS = Path(__file__).parents[1] / "site" / "assets"
_PLACE_MODULES = ("scrolling.js", "place.js")
_SEARCH_MODULES = (
    *("query", "index", "ranking", "snippet", "filters", "spelling", "scope", "hit", "engine"),
    *("view", "box", "page"),
)
_SCRIPT = re.compile(rb"<script\b(?:(?!</script>).)*</script>\s*", re.S)
_CLOSING_SCRIPTS = re.compile(
    rb'(?=<script src="[^"]*/bundle\.[^"]*">)(?:%b)+(?=</body>)' % _SCRIPT.pattern, re.S
)
_TAB_OF = {"perspectives": "memory"}

File = tuple[str, bytes]
Frames = Mapping[str, Frame]


class Sheet(Struct):
    """All that rendering a compiled page takes, so that a worker can do it."""

    page: Page
    with_title: bool = True  # else someone's own page stands above it
    introduction: str = ""
    twin_introduction: str = ""


def _frame_url(section: str) -> str:
    """As deep as the pages that fill it, and apart from all, so its relative links hold."""
    return f"{FRAME_NAME}/{section}/"


def placeholder_titles(sections: Sequence[str], labels: Mapping[str, str]) -> dict[str, str]:
    """Return the title of each page that the theme is to build for us, by URL."""
    tops = {"": labels["home"]} | {f"{section}/": labels[section] for section in sections}
    return tops | {_frame_url(section): TITLE for section in sections if section != "search"}


def take_frames(folder: Path, urls: Iterable[str]) -> dict[str, Frame]:
    """Read the placeholders that the theme built. Remove them, and the sitemap that lists them."""
    frames = {}
    for url in urls:
        file = folder / url / "index.html"
        frames[url] = Frame.cut(file.read_text("utf-8"))
        file.unlink()
    shutil.rmtree(folder / FRAME_NAME)
    for file in folder.glob("sitemap.xml*"):
        file.unlink()
    return frames


def theme_files(folder: Path) -> Iterator[File]:
    for parent, _, names in os.walk(folder):
        for file in (Path(parent, name) for name in names):
            yield file.relative_to(folder).as_posix(), file.read_bytes()


def page_files(sheet: Sheet, frames: Frames) -> Iterator[File]:
    """Make a compiled page, its Markdown twin and the files that belong to it."""
    page = sheet.page
    folder = page.url.partition("/")[0]
    section = frames.get(_frame_url(_TAB_OF.get(folder, folder)))
    frame = frames.get(page.url) or section or frames[_frame_url("records")]
    html, outline = page_html(page, with_title=sheet.with_title, introduction=sheet.introduction)
    data = frame.fill(page.url, page.title, html.encode(), outline)
    if page.url in ("", "decisions/"):
        feed = root_of(page.url) + FEED_URL
        # The theme takes a bare `alternate` for a translation, and fetches its sitemap.
        data = _in_head(
            data, f'<link rel="alternate feed" type="application/atom+xml" href="{feed}">'
        )
    yield f"{page.url}index.html", data
    yield twin_file(page, sheet.twin_introduction)
    yield from ((page.url + name, text.encode()) for name, text in page.files.items())


def record_files(sheet: RecordSheet, body: Body, frames: Frames, labels: Labels) -> list[File]:
    """Return a record's pages."""
    pages, frame = record_pages(sheet, body, labels), frames[_frame_url("records")]
    files = [
        (f"{own.url}index.html", frame.fill(own.url, sheet.record.title, own.html, own.outline))
        for own in pages
    ]
    return [*files, anchors_file(pages)] if len(pages) > 1 else files


def search_page(frames: Frames, labels: Labels) -> bytes:
    html = (
        f'<h1 class="ww-title">{labels["search"]}</h1>'
        f'<div id="ww-search"><noscript>{labels["needs_script"]}</noscript></div>'
    )
    page = frames["search/"].fill("search/", labels["search"], html.encode(), [])
    # Ahead of the theme's own files, the search runs while those are still on their way.
    early = (
        f'<script type="module" async src="../{ASSETS_URL}/search.js"></script>'
        f'<link rel="preload" as="fetch" crossorigin href="../{INDEX_URL}manifest">'
    )
    return _in_head(_with_later_scripts(page), early)


def _with_later_scripts(page: bytes) -> bytes:
    """Set aside the theme's script and those after it, for `theme-later.js` to run. Ours stays."""
    if not (found := _CLOSING_SCRIPTS.search(page)):
        return page
    scripts = _SCRIPT.findall(found[0])
    ours = b"".join(script for script in scripts if SCRIPT.encode() in script)
    held = b"".join(script for script in scripts if SCRIPT.encode() not in script)
    runner = _bundle(["theme-later.js"], {})
    later = b'<template id="ww-later">%b</template><script>%b</script>' % (held, runner)
    return page[: found.start()] + later + ours + page[found.end() :]


def _in_head(page: bytes, html: str) -> bytes:
    return page.replace(b"</title>", f"</title>{html}".encode(), 1)


def asset_files(labels: Labels) -> dict[str, Callable[[], bytes]]:
    """Return what makes each script and stylesheet, by its URL."""
    search_modules = [*_PLACE_MODULES, *(f"search-{name}.js" for name in _SEARCH_MODULES)]
    return {
        STYLESHEET: (_ASSETS / "whywiki.css").read_bytes,
        SCRIPT: lambda: _bundle(
            ["scrolling.js", "landing.js", "whywiki.js"], {"search": labels["search"]}
        ),
        f"{ASSETS_URL}/long-record.js": lambda: _bundle(["long-record.js"], {}),
        f"{ASSETS_URL}/decisions.js": lambda: _bundle([*_PLACE_MODULES, "decisions.js"], {}),
        f"{ASSETS_URL}/search.js": lambda: _bundle(search_modules, labels),
    }


def _bundle(modules: Iterable[str], labels: Mapping[str, str]) -> bytes:
    """Join scripts and their labels, to spare a round trip for each level of imports."""
    code = "".join((_ASSETS / name).read_text("utf-8") for name in modules)
    used = {key: words for key, words in labels.items() if _is_used(key, code)}
    words = f"const labels = {json.dumps(used, ensure_ascii=False)};\n" if used else ""
    return minified(words + code).encode()


def _is_used(label: str, code: str) -> bool:
    """A script names a label as `labels.more`, as `"tool"`, or by its family, as `kind:${kind}`."""
    family = label.partition(":")[0]
    return any(name in code for name in (f"labels.{label}", f'"{label}"', f"`{family}:${{"))


def sitemap_files(site_url: str | None, urls: Iterable[str]) -> Iterator[File]:
    """Make the sitemap. The theme's own would list the frames, with today's date."""
    entries = (
        f"<url><loc>{escape(f'{site_url}{quote(url)}')}</loc></url>\n" for url in sorted(urls)
    )
    sitemap = (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
        f"{''.join(entries) if site_url else ''}</urlset>\n"
    ).encode()
    yield "sitemap.xml", sitemap
    yield "sitemap.xml.gz", gzip.compress(sitemap, mtime=0)
