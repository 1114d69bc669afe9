"""Whether a note's author has marked it as not for the wiki. In doubt, it is withheld."""

import re
import unicodedata

from whywiki.vault.frontmatter import MAX_FRONTMATTER_CHARS, Block

_YES = {"true", "yes", "y", "on", "1", "はい", "公開"}
_NO = {"false", "no", "n", "off", "0", "いいえ", "null"}
_FLAG = re.compile(
    r"""(?:^|[{,])[ \t\ufeff]*["']?(private|publish)["']?[ \t]*[:=][ \t]*["']?"""
    r"""([\w-]+|[^\s"'#,}]?)""",
    re.M,
)
_OPENS_LIKE_FRONTMATTER = re.compile(r"[\s\ufeff]*(?:[-+—]{3}|[\w-]+[ \t]*[:：])")
_CLOSED_HEAD = re.compile(r"\s*[-+—]{3}.*?\n[-+—]{3}", re.S)
# A block that a comment or a heading has pushed down a few lines.
_LATE_BLOCK = re.compile(r"(?:(?!## [QA]\d|```)[^\n]*\n){1,6}?(---\n(?:[^\n]+\n){1,40}?---)")
_TAG = re.compile(r"(?<![^\s\[,\"'])#private\b(?!-)|^tags?:.*(?<![\w-])private(?![\w-])", re.M)


def is_private(text: str, block: Block) -> bool:
    """Look at the raw lines too: the flag counts in a block that is unclosed or does not parse."""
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
    head = unicodedata.normalize("NFKC", head).lower()
    flags = _FLAG.findall(head)
    flags += [(key, v.lower()) for key in ("private", "publish") for v in block.fields.get(key, ())]
    # To YAML, `tags: #private` is a comment.
    return any(_withholds(key, value) for key, value in flags) or bool(_TAG.search(head))


def _withholds(key: str, value: str) -> bool:
    if not value:
        return False
    if key == "private":
        return value not in _NO
    is_date = re.match(r"\d{4}", value)
    return value not in _YES and not is_date
