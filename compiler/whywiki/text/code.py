"""Where Markdown holds code, in which no other syntax applies."""

import re
from collections.abc import Iterator

_MARKS_TO_LINE_END = re.compile(r"(?:```|~~~)[^\n]*")
_FENCE = re.compile(r"^[ \t>]*(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,})([^\n]*)", re.M)
_SPAN = re.compile(r"`(?<!``)(`{0,3})(?!`)[^\n]{1,1000}?`(?<!``)\1(?!`)")


def fences(text: str, position: int = 0) -> Iterator[tuple[int, int]]:
    """Yield the extent of each fenced block. One left open ends past the end of the text."""
    start, opener = 0, ""
    for found in _MARKS_TO_LINE_END.finditer(text, position):
        line_start = max(position, text.rfind("\n", position, found.start()) + 1)
        if not (line := _FENCE.match(text, line_start)):
            continue
        marks, rest = line.groups()
        if not opener and "`" not in rest:
            start, opener = line.start(), marks
        elif opener and marks.startswith(opener) and not rest.strip():
            yield start, line.end()
            opener = ""
    if opener:
        yield start, len(text) + 1


def blank_fences(text: str) -> str:
    """Turn fenced code into line breaks of the same length, so that offsets still hold."""
    if "```" not in text and "~~~" not in text:
        return text
    pieces, position = [], 0
    for start, end in fences(text):
        pieces += [text[position:start], "\n" * (min(end, len(text)) - start)]
        position = end
    return "".join(pieces) + text[position:]


def blank_code(text: str) -> str:
    """As `blank_fences`, and turn inline code into spaces."""
    return _SPAN.sub(lambda span: " " * len(span[0]), blank_fences(text))
