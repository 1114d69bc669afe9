"""What a note's author has marked as not for the wiki. In doubt, it is withheld."""

import re
import unicodedata

from whywiki.vault.code import blank_code
from whywiki.vault.frontmatter import MAX_FRONTMATTER_CHARS, Block

_YES = {"true", "yes", "y", "on", "1", "はい", "公開"}
_NO = {"false", "no", "n", "off", "0", "いいえ", "null"}
_FLAG = re.compile(
    r"""(?:^|[{,])[ \t\ufeff]*["']?(private|publish)["']?[ \t]*[:=][ \t]*["']?([\w-]*)""", re.M
)
_OPENS_LIKE_FRONTMATTER = re.compile(r"[\s\ufeff]*(?:[-+—]{3}|[\w-]+[ \t]*[:：])")
_CLOSED_HEAD = re.compile(r"\s*[-+—]{3}.*?\n[-+—]{3}", re.S)
_OPENER = re.compile(r"%%|<private>", re.I)
_PRIVATE_END = re.compile(r"</private>", re.I)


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
    flags = _FLAG.findall(unicodedata.normalize("NFKC", head).lower())
    flags += [(key, v.lower()) for key in ("private", "publish") for v in block.fields.get(key, ())]
    return any(_withholds(key, value) for key, value in flags)


def _withholds(key: str, value: str) -> bool:
    if not value:
        return False
    if key == "private":
        return value not in _NO
    is_date = re.match(r"\d{4}", value)
    return value not in _YES and not is_date


def remove_hidden(text: str, *, is_note: bool) -> str:
    """Cut `<private>` spans and Obsidian's `%%comments%%`, outside code."""
    if not _OPENER.search(text):
        return text
    prose = blank_code(text)
    kept, position, searched = [], 0, 0
    while opener := _OPENER.search(prose, searched):
        start, searched = opener.span()
        if opener[0] == "%%":
            closer = prose.find("%%", searched)
            # In a transcript, `100%%` and a lone `%%time` are what someone said.
            if not is_note and (closer < 0 or prose[start - 1 : start].isdigit()):
                continue
            end = closer + 2 if closer >= 0 else len(text)
        else:
            closing = _PRIVATE_END.search(text, searched)
            end = closing.end() if closing else len(text)
        kept.append(text[position:start])
        position = searched = end
    return "".join(kept) + text[position:]
