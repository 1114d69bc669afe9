"""Taking Markdown's marks off a text while leaving its code as written.

People often write code without backticks, so a mark is removed only where it can be nothing else.
A single `*`, `_` or `~` and anything in angle brackets always stay.
"""

import re
from collections.abc import Iterator

# Each pattern has one group: the part that a reader sees. The browser's search runs them too,
# so they use only what Python and JavaScript read alike.
_CODE = (
    r"```[\w+#-]*\n([\s\S]*?)(?:```|(?![\s\S]))",
    r"```([^`\n]{1,1000})```",
    r"`` ?((?:[^`\n]|`(?!`)){1,1000}?) ?``",
    r"`((?:[^`\n]|\n(?!\n)){1,1000})`",
)
_NAME = "A-Za-z0-9_"
# Not the stars of `x**2`, `src/**`, `**/*.py` or `f(**kwargs, **more)`.
_OPENS_BOLD = (
    rf"\*\*(?:(?<![{_NAME}*]\*\*)|(?<!\*\*\*)(?=[^\x00-\x7f]))(?<![^*]/\*\*)"
    r"(?![\s*),]|['\x22][\s,)]|/\*|/[^\s*]{0,200}/\*)"
)
_INSIDE_BOLD = r"(?:`[^`\n]{1,200}`|/\*\*(?=/)|[^*`\n]|\n(?!\n)|\*(?!\*))"
_CLOSES_BOLD = rf"(?<![\s(])(?:\*\*(?![{_NAME}*])|(?<=[:.]|[^\x00-\x7f])\*\*)"
_BOLD = (
    rf"\*\*\*(?<![{_NAME}/*]\*\*\*)([^\s*][^*\n]{{0,1000}})(?<!\s)\*\*\*",
    rf"{_OPENS_BOLD}({_INSIDE_BOLD}{{1,1000}}?(?:/\*\*(?=\*\*))?){_CLOSES_BOLD}",
)
# Half of a pair, in words that were cut from a longer text.
_STRAY = (
    rf"{_OPENS_BOLD}()(?![A-Z_]+[,)}}])(?=[A-Z`\[]|[^\x00-\x7f]|[0-9]+[.)] )",
    rf"\*\*(?<=[^\x00-\x7f]\*\*|[.!?:`]\*\*)()(?![{_NAME}/*])",
    r"``{0,2}(?:(?<=[^\s`]`)|(?=[^\s`]))()",
)
# Not the brackets of `handlers[name](event)`, `table[[1]]` or `[[ -f x ]]`.
_OPENS_LINK = rf"\[(?<![{_NAME}\]]\[)"
_LABEL_AND_ADDRESS = r"([^\[\]]{0,1000})\]\((?:[^()]|\([^()]{0,200}\)){0,2000}\)"
_LINKS = (
    rf"!\[{_LABEL_AND_ADDRESS}",
    rf"{_OPENS_LINK}{_LABEL_AND_ADDRESS}",
    rf"(?:!\[|{_OPENS_LINK})\[(?![\s\"':])(?:[^\[\]|\n]{{1,500}}\|)?([^\[\]\n]{{1,500}})\]\]",
)
_LAYOUT = (
    r"^#{1,6} ()",
    r"(?:\| *:?-{3,}:? *)+\|?()",
    r"^(?:-{3,}|\*{3,}) *$()",
    r"^(?:> ?)+()",
    r"^ {0,12}[-*+] (?:\[[ xX]\] )?()",
    r"^\|(?= )()",
    r"(?<= )\|$()",
    r"~~([^\s~][^~\n]{0,500})~~",
    r"(?<![^\s(])\*([A-Za-z][A-Za-z ,'-]{0,200})(?<! )\*(?![^\s.,:;!?)])",
)

CODE_GROUPS = len(_CODE)  # the first groups of either pattern below
_IN_A_SENTENCE = re.compile("|".join([*_CODE, *_BOLD, *_LINKS, *_STRAY]))
IN_A_SNIPPET = "|".join([*_CODE, *_BOLD, *_LINKS, *_LAYOUT, *_STRAY])
_CODE_OR_LINK = re.compile("|".join([*_CODE, *_LINKS]))
_LIST_ITEM = re.compile(r"\n[ \t]*(?:[-*+]|\d{1,3}[.)]) ")
_CELL = re.compile(r"(?:`[^`]{1,1000}`|\\\||[^|])+")


def plain(text: str, *, keep_backticks: bool = False) -> str:
    """Return the words of a sentence, a heading or a table's row, on one line."""
    if text.startswith("> "):  # an answer, under its question
        text = text.partition("\n\n")[2] or text
    if text.startswith("| ") or (text.startswith("|") and text.endswith("|")):
        cells = (cell.strip().replace("\\|", "|") for cell in _CELL.findall(text))
        text = " — ".join(filter(None, cells))
    words = unmarked(text.removesuffix(" |"), keep_backticks=keep_backticks)
    return " ".join(words.split())


def on_one_line(passage: str) -> str:
    """Return the words of a passage, with a dot between the items of a list."""
    items = (plain(item) for item in _LIST_ITEM.split(passage))
    return " · ".join(filter(None, items))


def unmarked(text: str, *, keep_backticks: bool = False) -> str:
    """Remove the marks of bold text, code and links, and change nothing else."""
    if "**" not in text and "`" not in text and "[" not in text:
        return text
    pieces, position = [], 0
    for start, end in marks(text, _IN_A_SENTENCE):
        if not (keep_backticks and text[start] == "`"):
            pieces.append(text[position:start])
            position = end
    return "".join(pieces) + text[position:]


def without_links(text: str) -> str:
    """Replace each link and embed outside code with its label, and keep every other mark."""

    def label(found: re.Match[str]) -> str:
        group = found.lastindex or 0
        return found[group] if group > CODE_GROUPS else found[0]

    return _CODE_OR_LINK.sub(label, text) if "[" in text else text


def marks(text: str, pattern: re.Pattern[str], offset: int = 0) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of characters that a reader does not see, in order."""
    for found in pattern.finditer(text):
        group = found.lastindex or 0
        start, end = found.span(group)
        yield offset + found.start(), offset + start
        if group > CODE_GROUPS:
            yield from marks(found[group], pattern, offset + start)
        if end < found.end():
            yield offset + end, offset + found.end()
