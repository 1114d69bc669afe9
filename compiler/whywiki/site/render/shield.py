"""Hiding from the Markdown parser the characters that would make it swallow someone's words.

Each is swapped for a Unicode noncharacter, which masking has removed from all text, and swapped
back in the output. That holds inside code too, so nothing here needs to know where code is.
"""

import re
from itertools import pairwise

LESS_THAN, COLON, TILDE, BAR, EMBED, NUMBER, STAR, UNDERSCORE = map(chr, range(0xFDD0, 0xFDD8))
FORMULA = chr(0xFDD8)  # on either side of a formula's number
_SHIELDED = {COLON: ":", TILDE: "~", BAR: "|", EMBED: "!", STAR: "*", UNDERSCORE: "_"}

MAX_NESTING = 40
MAX_LINE_CHARS = 50_000
MAX_TABLE_COLUMNS = 100

_TOO_DEEP = re.compile(
    rf"\n(?=[-*+>.)\d \t]{{{MAX_NESTING}}})"  # which rules out nearly every line at once
    rf"(?:[ \t]*+(?:>|[-*+] |\d{{1,9}}[.)] )){{{MAX_NESTING}}}"
)
_LONE_TILDE = re.compile(r"~(?<!~~)(?!~)")
# Code without backticks: `src/**/*.py`, `**/*.js`, `*.py`, `2*3*4`, `x**2` and `__init__`.
_STARS_OF_CODE = re.compile(
    r"\*(?:(?<=/\*)(?:\*?(?=/)|(?=\.))|(?<![\w*]\*)(?:\*(?=/\*[.\w])|(?=\.[a-z]))"
    r"|(?<=[a-z0-9]\*)\*?(?=[0-9]))"
)
_DUNDER = re.compile(r"__(?=[a-z][a-z_]{0,40}__)")
_DELIMITER_ROW = re.compile(r"[ \t>]*+\|?(?: *+:?-++:? *+\|)*+(?: *+:?-++:?)? *")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_CODE_IN_ROW = re.compile(r"`[^`]+`")
_SECOND_BAR = re.compile(r"(!\[\[[^\[\]|\n]++\|[^\[\]|\n]++)\|")  # ![[a.png|words|120]]
_ITEM_NUMBER = re.compile(r"(\n *(\d{1,9})[.)] +)(?=[^\s`~#>\[\d+-])")
_FOOTNOTE = re.compile(rf"(\[\^[^\]\s]{{1,40}}\])({COLON}?)")
_NUMBER_MARK = re.compile(rf"{NUMBER}\d*{NUMBER}?")


def is_too_complex(text: str) -> bool:
    """Past these limits a message is shown as plain text."""
    is_too_long = len(text) > MAX_LINE_CHARS and max(map(len, text.split("\n"))) > MAX_LINE_CHARS
    return is_too_long or bool(_TOO_DEEP.search(f"\n{text}"))


def shield(text: str, *, is_note: bool) -> str:
    text = text.replace("<", LESS_THAN)  # a tag, or an HTML block
    if "]" in text:
        text = text.replace("]:", f"]{COLON}")  # a link's definition
    if "~" in text:
        text = _LONE_TILDE.sub(TILDE, text)  # 10~20
    text = _STARS_OF_CODE.sub(lambda stars: STAR * len(stars[0]), text)
    text = _DUNDER.sub(2 * UNDERSCORE, text)
    if "|" in text:
        text = "\n".join(_keep_surplus_cells(text.split("\n")))
    if is_note:
        text = _SECOND_BAR.sub(rf"\1{BAR}", text).replace("![[", f"{EMBED}[[")
        cited = {name for name, colon in _FOOTNOTE.findall(text) if not colon}
        text = _FOOTNOTE.sub(lambda n: f"{n[1]}:" if n[2] and n[1] in cited else n[0], text)
    return text


def pin_item_numbers(text: str) -> str:
    """Markdown would renumber `1. yes` and `3. no`, changing which question each answers."""
    items = _ITEM_NUMBER.findall(f"\n{text}") if "." in text or ")" in text else ()
    if len(items) < 2 or all(int(b) in (1, int(a) + 1) for (_, a), (_, b) in pairwise(items)):
        return text
    return _ITEM_NUMBER.sub(rf"\1{NUMBER}\2{NUMBER}", f"\n{text}")[1:]


def unshield(output: str, less_than: str) -> str:
    for shielded, character in _SHIELDED.items():
        output = output.replace(shielded, character) if shielded in output else output
    output = _NUMBER_MARK.sub("", output) if NUMBER in output else output
    return output.replace(LESS_THAN, less_than) if LESS_THAN in output else output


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
            if len(_CELL_EDGE.split(line.strip(" \t>|"))) > columns:  # then bars in code are code
                line = _CODE_IN_ROW.sub(lambda code: _CELL_EDGE.sub(BAR, code[0]), line)
                lines[number] = line
            cells = _CELL_EDGE.split(line)
            last = columns - bool(cells[0].strip(" \t>"))
            end = len(cells) - (not cells[-1].strip())
            if end > last + 1:
                lines[number] = "|".join([*cells[:last], BAR.join(cells[last:end]), *cells[end:]])
    return lines
