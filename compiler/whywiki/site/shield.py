"""Hiding from the Markdown parser the characters that would make it swallow someone's words.

Each is swapped for a Unicode noncharacter, which masking has removed from all text, and swapped
back in the output. That holds inside code too, so nothing here needs to know where code is.
"""

import re
from itertools import pairwise

LESS_THAN, COLON, TILDE, BAR, EMBED, NUMBER = map(chr, range(0xFDD0, 0xFDD6))

MAX_NESTING = 40
MAX_LINE_CHARS = 50_000
MAX_TABLE_COLUMNS = 100

_TOO_DEEP = re.compile(rf"\n(?:[ \t]*+(?:>|[-*+] |\d{{1,9}}[.)] )){{{MAX_NESTING}}}")
_LONE_TILDE = re.compile(r"~(?<!~~)(?!~)")
_DELIMITER_ROW = re.compile(r"[ \t>]*+\|?(?: *+:?-++:? *+\|)*+(?: *+:?-++:?)? *")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_ITEM_NUMBER = re.compile(r"(\n *(\d{1,9})[.)] +)(?=[^\s`~#>\[\d+-])")
_FOOTNOTE = re.compile(rf"(\[\^[^\]\s]{{1,40}}\])({COLON}?)")
_NUMBER_MARK = re.compile(rf"{NUMBER}\d*{NUMBER}?")


def is_too_complex(text: str) -> bool:
    """Past these limits a message is shown as plain text."""
    return bool(_TOO_DEEP.search(f"\n{text}")) or (
        len(text) > MAX_LINE_CHARS and max(map(len, text.split("\n"))) > MAX_LINE_CHARS
    )


def shield(text: str, *, is_note: bool) -> str:
    text = text.replace("<", LESS_THAN)  # a tag, or an HTML block
    text = text.replace("]:", f"]{COLON}")  # a link's definition
    if "~" in text:
        text = _LONE_TILDE.sub(TILDE, text)  # 10~20
    if "|" in text:
        text = "\n".join(_keep_surplus_cells(text.split("\n")))
    if is_note:
        text = text.replace("![[", f"{EMBED}[[")
        cited = {name for name, colon in _FOOTNOTE.findall(text) if not colon}
        text = _FOOTNOTE.sub(lambda n: f"{n[1]}:" if n[2] and n[1] in cited else n[0], text)
    return text


def pin_item_numbers(text: str) -> str:
    """Markdown would renumber `1. yes` and `3. no`, changing which question each answers."""
    numbers = [int(number) for _, number in _ITEM_NUMBER.findall(f"\n{text}")]
    if all(now in (1, before + 1) for before, now in pairwise(numbers)):
        return text
    return _ITEM_NUMBER.sub(rf"\1{NUMBER}\2{NUMBER}", f"\n{text}")[1:]


def unshield(output: str, less_than: str) -> str:
    for shielded, character in ((COLON, ":"), (TILDE, "~"), (BAR, "|"), (EMBED, "!")):
        output = output.replace(shielded, character)
    output = _NUMBER_MARK.sub("", output) if NUMBER in output else output
    return output.replace(LESS_THAN, less_than)


def _keep_surplus_cells(lines: list[str]) -> list[str]:
    """Fold the cells past a table's last column into it."""
    columns = 0
    for number, line in enumerate(lines):
        if not line.strip():
            columns = 0
        elif not columns and "|" in line and "-" in line and _DELIMITER_ROW.fullmatch(line):
            columns = len(line.strip(" \t>|").split("|"))
            if columns > MAX_TABLE_COLUMNS:
                lines[number], columns = line.replace("|", BAR), 0
        elif columns and "|" in line:
            cells = _CELL_EDGE.split(line)
            last = columns - bool(cells[0].strip(" \t>"))
            end = len(cells) - (not cells[-1].strip())
            if end > last + 1:
                lines[number] = "|".join([*cells[:last], BAR.join(cells[last:end]), *cells[end:]])
    return lines
