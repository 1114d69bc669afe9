"""Whether a note's author has marked it as not for the wiki. In doubt, it is withheld."""

import re
import unicodedata
from collections.abc import Iterable

from whywiki.text.code import blank_code
from whywiki.vault.frontmatter import MAX_FRONTMATTER_CHARS, Frontmatter, blocks_below

_YES = {"true", "yes", "y", "on", "1", "はい", "公開"}
_NO = {"false", "no", "n", "off", "0", "いいえ", "null"}
_PRIVATE_WORDS = ("private", "非公開", "プライベート")
# Other tools also keep dates and names under these keys, so only a clear no withholds.
_PUBLIC_WORDS = ("published", "public", "dg-publish", "公開", "visibility")
_KEYS = (*_PRIVATE_WORDS, "publish", *_PUBLIC_WORDS)
_KEY, _WORD = "|".join(_KEYS), "|".join(_PRIVATE_WORDS)

_FLAG = re.compile(
    rf"""(?:^|[{{,])[ \t\ufeff]*["']?({_KEY})["']?[ \t]*(?:::?|=)[ \t]*["']?"""
    r"""([\w-]+|[^\s"'#,}]?)""",
    re.M,
)
# Dataview and Logseq write a field anywhere in the note, on a line of its own or in brackets.
_INLINE_FIELD = re.compile(
    rf"(?:^[ \t>*+-]*+|[\[(])\**+({_KEY}|tags?)\**+ ?::[ \t]*+([^\n\])]{{0,200}})", re.M
)
_INLINE_TAG = re.compile(rf"(?<!\S)#(?:{_WORD})(?![\w-])")
_OPENS_LIKE_FRONTMATTER = re.compile(r"[\s\ufeff]*(?:[-+—]{3}|[\w-]+[ \t]*[:：])")
_CLOSED_HEAD = re.compile(r"\s*[-+—]{3}.*?\n[-+—]{3}", re.S)
# A block that a comment or a heading has pushed down a few lines.
_LATE_BLOCK = re.compile(
    r"(?:(?!## [QA]\d|### User \d|```)[^\n]*\n){1,6}?(---\n(?:[^\n]+\n){1,40}?---)"
)
_TAG = re.compile(
    rf"(?<![^\s\[,\"'])#(?:{_WORD})(?![\w-])"
    rf"|^ *tags?:(?:.*\n *-(?= ))*?.*(?<![\w-])(?:{_WORD})(?![\w-])",
    re.M,
)


def is_private(text: str, block: Frontmatter) -> bool:
    """Tell whether a note is marked private, even in a block that is unclosed or invalid."""
    if _block_is_private(text, block):
        return True
    if not block.present:
        return False
    # A sync tool may have put its own block above the note's.
    end = block.body
    for start, below in blocks_below(text, block):
        if _block_is_private(text[start : start + MAX_FRONTMATTER_CHARS], below):
            return True
        end = start + below.body
    late = _LATE_BLOCK.match(text, end)
    return bool(late and has_private_flag(late[1]))


def has_private_flag(head: str) -> bool:
    """Tell whether lines of frontmatter hold a flag or a tag that withholds."""
    head = unicodedata.normalize("NFKC", head).lower()
    # To YAML, `tags: #private` is a comment.
    return any(_withholds(*flag) for flag in _FLAG.findall(head)) or bool(_TAG.search(head))


def has_inline_mark(prose: str) -> bool:
    """Tell whether a note's own text holds `#private` or `private:: true`, outside code."""
    lowered = prose.lower()
    if "::" not in lowered and not any(f"#{word}" in lowered for word in _PRIVATE_WORDS):
        return False
    text = blank_code(lowered)
    for key, value in _INLINE_FIELD.findall(text):
        words = re.findall(r"[\w/-]+", value)
        if has_private_tag(words) if key.startswith("tag") else _withholds(key, "".join(words[:1])):
            return True
    return bool(_INLINE_TAG.search(text))


def has_private_tag(tags: Iterable[str]) -> bool:
    """Tell whether one of the tags is `private`, or lies under it."""
    return any(tag.casefold().split("/")[0] in _PRIVATE_WORDS for tag in tags)


def _block_is_private(text: str, block: Frontmatter) -> bool:
    head = ""
    if block.present:
        head = text[: block.end]
    elif _OPENS_LIKE_FRONTMATTER.match(text):
        head = text[:MAX_FRONTMATTER_CHARS]
        if not block.fault:
            closed = _CLOSED_HEAD.match(head)
            head = closed[0] if closed else head.lstrip().split("\n\n")[0]
    if not block.present and (late := _LATE_BLOCK.match(text)):
        head += f"\n{late[1]}"
    parsed = ((key, value.lower()) for key in _KEYS for value in block.fields.get(key, ()))
    return has_private_flag(head) or any(_withholds(key, value) for key, value in parsed)


def _withholds(key: str, value: str) -> bool:
    if not value:
        return False
    if key in _PRIVATE_WORDS:
        return value not in _NO
    if key in _PUBLIC_WORDS:
        return value in _PRIVATE_WORDS or value in _NO - {"null"}
    is_date = re.match(r"\d{4}", value)
    return value not in _YES and not is_date
