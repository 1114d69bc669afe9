"""Every file that whywiki adds to the site that MkDocs built."""

import gzip
import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path
from urllib.parse import quote

from whywiki.model import Record
from whywiki.site.compose import Composer
from whywiki.site.frame import FRAME_NAME, Frame
from whywiki.site.html import ASSETS_URL as ASSETS_URL
from whywiki.site.html import page_html
from whywiki.site.labels import Labels
from whywiki.site.page import Page
from whywiki.site.record_page import record_html
from whywiki.site.references import References
from whywiki.site.transcript import Body, render_note

SECTIONS = ("decisions", "topics", "timeline", "records", "search")
FRAMED_SECTIONS = SECTIONS[:-1]
ASSETS = Path(__file__).parent / "assets"
INDEX_URL = "search/data"

_SEARCH_MODULES = ("query", "index", "ranking", "snippet", "engine", "view", "box", "page")
_NOT_NEEDED_IN_BUNDLE = re.compile(r"^(?:import .*\n| *//.*\n| +)", re.M)

File = tuple[str, bytes]


def frame_url(section: str) -> str:
    """As deep as the pages that fill it, and apart from all, so its relative links hold."""
    return f"{FRAME_NAME}/{section}/"


def take_frames(stage: Path) -> dict[str, Frame]:
    """Read the placeholders that MkDocs built, by URL, and remove them."""
    frames = {}
    for url in ("", *(f"{section}/" for section in SECTIONS), *map(frame_url, FRAMED_SECTIONS)):
        file = stage / url / "index.html"
        frames[url] = Frame(file.read_text("utf-8"))
        file.unlink()
    shutil.rmtree(stage / FRAME_NAME)
    return frames


def compiled_files(
    pages: Iterable[Page], frames: Mapping[str, Frame], introduced: set[str], references: References
) -> Iterator[File]:
    """`introduced` are the URLs where someone's own page stands above the compiled one."""
    for page in pages:
        section = frames.get(frame_url(page.url.replace("projects/", "topics/").partition("/")[0]))
        frame = frames.get(page.url) or section or frames[frame_url("records")]
        note = page.introduction
        introduction = references.fill(render_note(note), note) if note else ""
        html, outline = page_html(
            page, with_title=page.url not in introduced, introduction=introduction
        )
        yield f"{page.url}index.html", frame.fill(page.url, page.title, html.encode(), outline)
        yield from ((page.url + name, text.encode()) for name, text in page.files.items())


def search_file(frames: Mapping[str, Frame], composer: Composer) -> File:
    labels = composer.labels
    html = (
        f'<h1 class="ww-title">{labels["search"]}</h1>'
        f'<div id="ww-search"><noscript>{labels["needs_script"]}</noscript></div>'
    )
    page = frames["search/"].fill("search/", labels["search"], html.encode(), [])
    # Ahead of the theme's own files, the search runs while those are still on their way.
    early = (
        f'<script type="module" async src="../{ASSETS_URL}/search.js"></script>'
        f'<link rel="preload" as="fetch" crossorigin href="../{INDEX_URL}/manifest">'
    )
    return "search/index.html", page.replace(b"</title>", f"</title>{early}".encode(), 1)


def record_files(
    bodies: Iterable[tuple[Record, Body]],
    frames: Mapping[str, Frame],
    composer: Composer,
    references: References,
) -> Iterator[File]:
    frame = frames[frame_url("records")]
    for record, body in bodies:
        html = record_html(record, body, composer, references)
        yield f"{record.url}index.html", frame.fill(record.url, record.title, html, body.outline)


def asset_files(labels: Labels) -> Iterator[File]:
    for name in ("whywiki.css", "whywiki.js", "decisions.js"):
        yield f"{ASSETS_URL}/{name}", (ASSETS / name).read_bytes()
    # One file spares a first search the round trip that each level of imports would cost.
    modules = "".join((ASSETS / f"search-{name}.js").read_text("utf-8") for name in _SEARCH_MODULES)
    script = f"const labels = {json.dumps(labels, ensure_ascii=False)};\n{modules}"
    yield f"{ASSETS_URL}/search.js", _NOT_NEEDED_IN_BUNDLE.sub("", script).encode()


def sitemap_files(site_url: str | None, urls: Iterable[str]) -> Iterator[File]:
    """The theme's own sitemap would list the frames, with today's date."""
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
