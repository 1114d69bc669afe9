"""Ways of writing a secret that rendering, decoding or NFKC would turn back into the plain one."""

import html
import re
import unicodedata
from urllib.parse import unquote

INVISIBLE = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
    "|[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f\u00ad\u200b\u2060\ufeff\ufdd0-\ufdef]"
)
_INVISIBLE_TEXT = re.compile(INVISIBLE)

_HEX = "[0-9A-Fa-f]"
_ENCODED = (
    rf"&#?\w{{1,40}};|\\u{_HEX}{{4}}|%(?:25)?[2-7]{_HEX}"
    rf"|%[CDcd]{_HEX}%{_HEX}{{2}}|%[Ee]{_HEX}(?:%{_HEX}{{2}}){{2}}"
)
_COMPOSED = "[ｦ-ﾝ][ﾞﾟ]?|[A-Za-zぁ-ヿ][\u0300-\u036f\u3099\u309a]"
# For RE2, which has no lookaround: whether a line is worth undisguising.
DISGUISE = rf"\\[_.@:/+=-]|{_ENCODED}|{_COMPOSED}|[０-９Ａ-Ｚａ-ｚ＿－＠𝐀-𝟿]|[\w-](?:\*+|`|~~)[\w-]"
_DISGUISED = re.compile(
    rf"\\(?=[_.@:/+=-])|{_ENCODED}|{_COMPOSED}|[！-～𝐀-𝟿]|(?<=[\w-])(?:\*+|`|~~)(?=[\w-])", re.A
)


def visible(text: str) -> str:
    return _INVISIBLE_TEXT.sub("", text)


def undisguise(line: str) -> tuple[str, list[int]] | None:
    """Return the line as a reader would see it, and where each character came from."""
    pieces: list[str] = []
    origins: list[int] = []
    position = 0
    for found in _DISGUISED.finditer(line):
        seen = visible(unicodedata.normalize("NFKC", _decoded(found[0])))
        pieces += [line[position : found.start()], seen]
        origins += [*range(position, found.start()), *[found.start()] * len(seen)]
        position = found.end()
    if not pieces:
        return None
    return "".join(pieces) + line[position:], [*origins, *range(position, len(line) + 1)]


def _decoded(disguise: str) -> str:
    if disguise.startswith("\\u"):
        return chr(int(disguise[2:], 16)).encode(errors="replace").decode()
    if disguise[0] == "%":
        return unquote(unquote(disguise))
    return "" if disguise[0] in "\\*`~" else html.unescape(disguise)
