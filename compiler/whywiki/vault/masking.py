"""Masking secrets and personal identifiers, also where they are written in disguise."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import re2

SECRET = "[masked]"


def _is_literal(value: str) -> bool:
    """Tell a real value from a placeholder, a variable or a type."""
    return not re.match(
        r"(?i)[$<{%*\[(.~]|/[a-z]+/|your|x{3}|(?:process\.env|os\.environ|env|secrets|config|self)[.\[]"
        r"|(?:pass(?:word)?|secret|token|string|user)$|.*\.\.\.|[\w.]+[(\[<]",
        value,
    )


def _is_opaque(value: str) -> bool:
    """Tell an unquoted secret from a word or an identifier."""
    return _is_literal(value) and bool(re.search(r"\d|[!#$%&@^*]\w|\w[!#$%&@^]", value))


def _is_person(address: str) -> bool:
    return not re.search(r"^git@|\.(?:png|jpe?g|webp|svg|gif|js|ts|md|json|service)$", address)


class Rule(NamedTuple):
    """`pattern` is RE2 with one group, the part to hide. Its `\\b` is ASCII, so kana end a word."""

    pattern: str
    applies: Callable[[str], bool] = bool
    mask: str = SECRET


_URL_SAFE = r"[A-Za-z0-9_-]"
_ALNUM = r"[A-Za-z0-9]"
_NAME = (
    r"(?:(?i:password|passwd|passphrase|secret(?:[_-]?(?:access[_-]?)?key)?|token"
    r"|(?:api|access|private|account)[_ -]?key)|パスワード|トークン|シークレット|APIキー)"
)
_GAP = "[ \t\u3000]*"
_ASSIGNED = (
    rf"""{_NAME}(?:\\?["']\]?|\*\*|`)?{_GAP}(?:: ?\w+ =|:=|=>|[:=|：＝]|は){_GAP}(?:\*\* ?)?"""
)
_HOME = "[user]"
MASKS = (SECRET, "[email]", _HOME)

SHAPES = {
    "Anthropic and OpenAI": Rule(
        rf"(sk-(?:ant|proj|svcacct|admin|or)-{_URL_SAFE}{{16,}}|sk-{_ALNUM}{{20,}}{_URL_SAFE}*)",
        lambda key: bool(re.search(r"[A-Z\d]", key)),  # not risk-admin-dashboard-redesign
    ),
    "GitHub": Rule(rf"(gh[pousr]_{_ALNUM}{{20,}}|github_pat_\w{{20,}})"),
    "GitLab": Rule(rf"(gl(?:pat|dt|rt|ptt)-{_URL_SAFE}{{20,}}(?:\.\w\w\.\w+)?)"),
    "AWS": Rule(r"((?:AKIA|ASIA)[A-Z0-9]{16})"),
    "Google": Rule(rf"((?:AIza|GOCSPX-|ya29\.){_URL_SAFE}{{25,}})"),
    "Slack": Rule(r"((?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,})"),
    "webhook": Rule(r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})"),
    "Stripe": Rule(rf"((?:[sr]k_(?:live|test)|whsec)_{_ALNUM}{{16,}})"),
    "Telegram": Rule(rf"(\d{{6,12}}(?::|%3A){_URL_SAFE}{{35,}}|\d{{6,12}}:AA{_URL_SAFE}{{25,}})"),
    "Discord": Rule(rf"\b([MNO]{_URL_SAFE}{{23,25}}\.{_URL_SAFE}{{6}}\.{_URL_SAFE}{{27,}})"),
    "SendGrid": Rule(rf"(SG\.{_URL_SAFE}{{20,}}\.{_URL_SAFE}{{20,}})"),
    "PyPI": Rule(rf"(pypi-AgE{_URL_SAFE}{{30,}})"),
    "other prefixed tokens": Rule(
        rf"((?:(?:hf|npm|gsk|r8|ntn|sbp|shpat|lin_api|dop_v1)_|xai-|pplx-){_ALNUM}{{30,}})"
    ),
    "JWT": Rule(rf"(eyJ{_URL_SAFE}{{8,}}\.eyJ{_URL_SAFE}{{4,}}\.{_URL_SAFE}*)"),
    "e-mail address": Rule(r"([\w.%+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})", _is_person, "[email]"),
    "home folder": Rule(
        r"(?:/Users/|(?:^|[^\w.]|\\[nt]|/var|/usr| -[A-Z])/home/|:\\{1,2}[Uu]sers\\{1,2})"
        r"([\w.-]*\w|[ぁ-龥]+)",
        mask=_HOME,
    ),
    "home folder in a project's name": Rule(
        r"(?:^|[^\w])(?:C-)?-(?:Users|home)-([\w.]+)-", mask=_HOME
    ),
}
# These are known by what stands beside them. What one of them lets pass may hold any of the above.
CONTEXTS = {
    "password in a URL": Rule(r"://[\w.%+-]*:([!-.0-~]+|[^\s\d/@][^\s@]*)@[\w\[]", _is_literal),
    "authorization header": Rule(r"(?:[Bb]earer|[\"':] ?[Bb]asic) +([\w.~+/-]{16,}=*)", _is_opaque),
    "quoted assignment": Rule(
        _ASSIGNED + r"""(?:\\?["'`]|「)([!#-&(-\[\]-_a-~]{8,}|[ !#-&(-\[\]-_a-~]{8,}\d)""",
        _is_literal,
    ),
    "environment variable": Rule(
        r"(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN|API_KEY)=([!#-&(-\[\]-_a-~]{6,})", _is_literal
    ),
    "assignment": Rule(_ASSIGNED + r"([!#-&(*+\--:<-\[\]-_a-~]{7,})", _is_opaque),
    "option or sentence": Rule(
        r"(?:--(?:password|token|api-key) |[Pp]assword is )([!#-&(*+\--:<-\[\]-_a-~]{7,})",
        _is_opaque,
    ),
    "chat account": Rule(r"""(?:chat|user|sender)_id\\?["']? ?[:=] ?\\?["']?(-?\d{6,})"""),
}
_TABLES = (list(SHAPES.values()), list(CONTEXTS.values()))

# Rendering or NFKC would turn these back into the characters of a key.
_DISGUISE = r"\\[_.@:/+=-]|&#?\w+;|[０-９Ａ-Ｚａ-ｚ＿－＠𝐀-𝟿]|[\w-](?:\*+|`|~~)[\w-]"
_DISGUISED = re.compile(
    r"\\(?=[_.@:/+=-])|&#?\w+;|[！-～𝐀-𝟿]|(?<=[\w-])(?:\*+|`|~~)(?=[\w-])", re.A
)
_INVISIBLE = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
    "|[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f\u00ad\u200b\u2060\ufeff\ufdd0-\ufdef]"
)
_INVISIBLE_TEXT = re.compile(_INVISIBLE)
# Tools print a key's lines with any prefix, such as a line number, and may cut its middle out.
_KEY_MARK = re.compile(r"-----(?:BEGIN|END) [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_LINE = re.compile(
    r"(?:(?<=\\[nr])|(?<![\\\w+/]))[A-Za-z0-9+/]{32,}=*|(?<=\n)[A-Za-z0-9+/=]+(?=\s*\Z)"
)
_KEY_REACH = 8000  # characters from a mark; an 8192-bit key fits
_MASKS_IN_A_ROW = re.compile(r"\[masked\](?:\s*\[masked\])+")


@cache
def _compiled(table: int | None) -> Any:
    """One table, with a group for each rule; or all that could make a line worth a closer look."""
    options = re2.Options()
    options.max_mem = 64 << 20
    options.never_capture = table is None
    if table is None:
        patterns = [*(rule.pattern for rules in _TABLES for rule in rules), _DISGUISE, _INVISIBLE]
    else:
        patterns = [rule.pattern for rule in _TABLES[table]]
    return re2.compile(("(?m)" + "|".join(patterns)).encode(), options)


def mask(text: str) -> str:
    """Hide secrets, and drop terminal codes and invisible characters, which could split one."""
    if "PRIVATE KEY" in text:
        text = _mask_private_keys(_INVISIBLE_TEXT.sub("", text))
    data = text.encode()
    pieces, position = [], 0
    while found := _compiled(None).search(data, position):
        start = data.rfind(b"\n", 0, found.end()) + 1
        end = data.find(b"\n", found.end())
        end = len(data) if end < 0 else end
        pieces += [data[position:start].decode(), _mask_line(data[start:end].decode())]
        position = end
    return "".join(pieces) + data[position:].decode() if pieces else text


def _mask_private_keys(text: str) -> str:
    marks, between = _KEY_MARK.findall(text), _KEY_MARK.split(text)
    pieces = []
    for before, part, after in zip(["", *marks], between, [*marks, ""], strict=True):
        head = _KEY_REACH if "BEGIN" in before else 0
        tail = max(head, len(part) - _KEY_REACH if "END" in after else len(part))
        pieces += [
            _KEY_LINE.sub(SECRET, part[:head]),
            part[head:tail],
            _KEY_LINE.sub(SECRET, part[tail:]),
            after,
        ]
    return _MASKS_IN_A_ROW.sub(SECRET, "".join(pieces))


def _mask_line(line: str) -> str:
    line = _INVISIBLE_TEXT.sub("", line)
    spans = list(_secrets(line))
    if _DISGUISED.search(line):
        plain, origins = _undisguise(line)
        # In `C:\Users\aki\.config` the last backslash is no disguise.
        spans += [(origins[a], origins[b], m) for a, b, m in _secrets(plain) if m != _HOME]
    pieces, position = [], 0
    for start, end, replacement in sorted(spans):
        if start >= position:
            pieces += [line[position:start], replacement]
        position = max(position, end)
    return "".join(pieces) + line[position:]


def _secrets(line: str) -> Iterator[tuple[int, int, str]]:
    data = line.encode()
    for table, rules in enumerate(_TABLES):
        position = counted = 0  # in bytes, and the same in characters
        while found := _compiled(table).search(data, position):
            rule, (start, end) = rules[found.lastindex - 1], found.span(found.lastindex)
            counted += len(data[position:start].decode())
            value = data[start:end].decode()
            if rule.applies(value):
                yield counted, counted + len(value), rule.mask
            position, counted = end, counted + len(value)


def _undisguise(line: str) -> tuple[str, list[int]]:
    """Return the line as a reader would see it, and where each character came from."""
    pieces: list[str] = []
    origins: list[int] = []
    position = 0
    for found in _DISGUISED.finditer(line):
        seen = "" if found[0][0] in "\\*`~" else html.unescape(found[0])
        seen = _INVISIBLE_TEXT.sub("", unicodedata.normalize("NFKC", seen))
        pieces += [line[position : found.start()], seen]
        origins += [*range(position, found.start()), *[found.start()] * len(seen)]
        position = found.end()
    return "".join(pieces) + line[position:], [*origins, *range(position, len(line) + 1)]
