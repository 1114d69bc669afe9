"""The last look at every file that goes out, in case a secret got past masking.

Recorded text has been cut, joined and slugged since it was masked, so only what cannot arise that
way fails a build: a key's shape. People's own pages were never masked, and meet every rule
that is no guess.
"""

import contextlib
import re
import zlib
from collections.abc import Iterator
from functools import cache
from html import unescape
from itertools import chain
from pathlib import Path
from typing import Any

import re2

from whywiki.errors import WhywikiError
from whywiki.vault.privacy.context_rules import CONTEXTS
from whywiki.vault.privacy.masking import (
    BUILT_IN,
    KEY_MARK,
    OWN_PATTERN,
    PRIVATE_KEY,
    RE2_MEMORY,
    Masker,
)
from whywiki.vault.privacy.placeholders import is_random
from whywiki.vault.privacy.secret_rules import KEYS, NAMES

_SNIFFED_BYTES = 1000  # a zero among them marks a binary file
_CONTEXT_BYTES = 200
_THEME_FILE = re.compile(r"assets/(?:javascripts|stylesheets)/.*\.min\.(?:js|css)(?:\.map)?")
_INLINE_TAG = r"</?(?:span|em|strong|code|wbr)[^<>]*>"
_TAG = re.compile(r"<[^<>]*>")
# An anchor joins a heading's words with hyphens, which may give them the shape of a key.
_ANCHOR = re.compile(rb'(?:id="|#)[\w%\x80-\xff-]*\Z')
_WORD_BREAK = re.compile(r"[^A-Za-z0-9\\]")
_EXAMPLE = re.compile(r"(?i)x{6}|example|0{10}")
_EXAMPLE_VALUE = re2.compile(r"(?i)[\w-]*x{6}[\w-]*|[\w/]{16,}example\w*")
_ADDRESS = re2.compile(NAMES["e-mail address"].pattern)
_KEY_BODY = r"(?:\s|\\[nr]|</?(?:span|p|br|pre|code)[^<>]*>)+([A-Za-z0-9+/]{40,})"
# Random text in which any shape turns up sooner or later.
_EMBEDDED_FILE = r";base64,[A-Za-z0-9+/]+"
# In a pattern: what matches no character; else what matches one.
_TOKEN = re.compile(r"(\(\?:|\{[\d,]+\}|\\b|[()|?*+])|\[(?:\\.|[^\]])+\]|\\.|.")
_SURE = {kind for kind, rule in CONTEXTS.items() if not rule.is_guess}
_PDF_HEADER_BYTES = 1024
_PDF_STREAM = re.compile(rb">>\s*stream\r?\n")
_PDF_PICTURE = re.compile(rb"/Subtype\s*/Image\b")
# A shift of less than a tenth of an em, as in `[(gh)-20(p)]`. A larger one is a space.
_PDF_KERNING = re.compile(rb"\) ?-?\d{1,2}(?:\.\d+)? ?\(")
_MAX_STREAM_BYTES = 25_000_000


def check_output(name: str, data: bytes | memoryview, masker: Masker) -> None:
    """Fail if an output file holds a secret. The error names the file, never the secret."""
    if b"\0" in bytes(data[:_SNIFFED_BYTES]) or _THEME_FILE.fullmatch(name):
        return
    data = bytes(data)
    is_page = name.endswith(".html") and name != "404.html"  # whose words are the theme's
    kinds = [*_keys(data), *(_in_own_text(data, masker) if is_page else ())]
    if kinds:
        raise WhywikiError(
            f"{name} would publish a secret ({kinds[0]}), so nothing was published. Pages and "
            "files in docs_dir are not masked: remove it, or write a placeholder such as <token>."
        )


def checked_attachment(file: Path) -> bytes:
    """Return an attached file's content, or fail if it holds a key: masking cannot change it."""
    data = file.read_bytes()
    for part in chain([data], _pdf_streams(data)):
        if kind := next(_keys(part), None):
            raise WhywikiError(
                f"{file} would publish a secret ({kind}), so nothing was published. Attachments "
                "are not masked: remove the secret from the file, or the link to it from your note."
            )
    return data


def _pdf_streams(data: bytes) -> Iterator[bytes]:
    """The deflated parts of a PDF, other than pictures, with kerned letters joined again."""
    if b"%PDF-" not in data[:_PDF_HEADER_BYTES]:
        return
    for part in data.split(b"endstream"):
        if (start := _PDF_STREAM.search(part)) and not _PDF_PICTURE.search(part, 0, start.start()):
            with contextlib.suppress(zlib.error):  # it is stored in some other way
                stream = zlib.decompressobj().decompress(part[start.end() :], _MAX_STREAM_BYTES)
                yield _PDF_KERNING.sub(b"", stream)


def _keys(data: bytes) -> Iterator[str]:
    position = 0
    while found := _shapes().search(data, position):
        position = found.end()
        text = _as_read(found[0])
        if text.startswith(";") or _EXAMPLE.search(text) or not is_random(text):
            continue
        before = data[max(0, found.start() - _CONTEXT_BYTES) : found.start()]
        if text.islower() and _ANCHOR.search(before):
            continue
        if re.match(KEY_MARK, text):
            yield PRIVATE_KEY
        else:  # judged as masking judges it, to which `task-9fceb02d…` holds no key
            word = _WORD_BREAK.split(_as_read(before))[-1][-2:] + text
            yield from (
                secret.kind for secret in BUILT_IN.find_secrets(word) if secret.kind in KEYS
            )


def _as_read(html: bytes) -> str:
    return unescape(re.sub(_INLINE_TAG, "", html.decode("latin-1")))


def _in_own_text(page: bytes, masker: Masker) -> Iterator[str]:
    """Yield the kinds of secrets in what a person wrote above a page's compiled part."""
    start = page.find(b"<article")
    if start < 0:
        return
    end = page.find(b'<div id="ww-content"', start)
    if end < 0:
        end = page.rfind(b"</article>")
    article = page[start:end]
    text = unescape(_TAG.sub("", article.decode(errors="replace"))).strip()
    if not text:
        return
    text = _EXAMPLE_VALUE.sub("xxx", text)
    yield from (s.kind for s in masker.find_secrets(text) if s.kind in _SURE and not s.is_personal)
    # Whoever writes an address on their page means it to be read, whatever their patterns say.
    yield from (
        s.kind for s in masker.find_secrets(_ADDRESS.sub("", text)) if s.kind == OWN_PATTERN
    )


@cache
def _shapes() -> Any:
    """One automaton for all shapes, which steps over inline tags and reads escaped signs."""
    options = re2.Options()
    options.max_mem, options.never_capture = RE2_MEMORY, True
    options.encoding = re2.Options.Encoding.LATIN1
    shapes = [_TOKEN.sub(_as_html, rule.pattern) for rule in KEYS.values()]
    begin = _TOKEN.sub(_as_html, KEY_MARK.replace("|END", ""))
    return re2.compile("|".join([_EMBEDDED_FILE, begin + _KEY_BODY, *shapes]).encode(), options)


def _as_html(token: re.Match[str]) -> str:
    if token[1]:
        return token[1]
    signs = [sign for sign in "_-./:" if re.fullmatch(token[0], sign)]
    escaped = [rf"\\{re.escape(s)}|&#(?:{ord(s)}|(?i:x{ord(s):x}));" for s in signs]
    return f"(?:(?:{'|'.join([token[0], *escaped])})(?:{_INLINE_TAG})*)"
