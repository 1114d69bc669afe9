"""TeX formulas in a message: finding them, and typesetting them as MathML.

They are taken out before Markdown is parsed, which would read a line of `=` as a heading, `+ x` as
a list and `|` as the edge of a cell.
"""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

from whywiki.site.render.html import ASSETS_URL
from whywiki.site.render.shield import FORMULA
from whywiki.text.code import blank_code

_FONT_FOLDER = Path(__file__).parents[1] / "vendor/stix-two-math-5.3.0"
# Without a maths font, brackets do not stretch, and many systems have none. By URL:
FONT_FILES = {
    f"{ASSETS_URL}/stix-two-math.woff2": _FONT_FOLDER / "stix-two-math.woff2",
    f"{ASSETS_URL}/stix-two-math.LICENSE.txt": _FONT_FOLDER / "LICENSE",
}

MAX_FORMULA_CHARS = 4000
# The converter recurses for each of these, and a stack that overflows ends the whole process.
MAX_COMMANDS_AND_GROUPS = 400

# No body may hold its own opener, so a formula that is left open is given up at the next one.
_CANDIDATE = re.compile(
    r"https?://[!-~]++|\]\([^\s()]++\)|\[\[[^\[\]\n]++\]\]"  # addresses, which are passed over
    r"|\\(?<!\\\\)\((?P<round>(?:[^\\]|\\[^()])++)\\\)"
    r"|\\(?<!\\\\)\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\$(?<![\\$]\$)\$(?!\$)(?P<double>(?:[^\\$]|\\[^$]|\\\$(?!\$[^$])|\$(?!\$))++)\$\$"
    # Not the dollars of `US$5`, `$5 to $10`, `$HOME/$USER` or `${a}-${b}`. `$n$th` is a formula.
    r"|\$(?<![A-Za-z0-9\\$]\$)(?![\s)\],.;:\"'*_/?])(?P<single>(?:[^\\$\n]|\\.)++)(?<![\s(\[\"=/])"
    r"\$(?![0-9$_{]|\([a-z]|(?!th\b|s\b)[A-Za-z])"
)
_DISPLAYED = ("square", "double")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_ON_OWN_LINES = re.compile(r"[ \t]*\n.*\n[ \t>]*", re.S)
_QUOTE_MARKS = re.compile(r"\n(?:[ \t]*>)+")
_TEX_SIGN = re.compile(r"\\[A-Za-z]|[\^_]\{")
_WORDS = re.compile(r"[A-Za-z]{3} [A-Za-z]{2}|[A-Za-z]{2} [A-Za-z]{3}|\A [a-z]{2,} \Z|\A\W*\Z")
_PRICE = re.compile(r"\d[\d,.]*+[kKMB]?(?: \(?[A-Za-z]{2}|/[a-z]{2}| ?\||\*\*|/?[ぁ-鿿、。（])")
_OPERATOR = re.compile(r"[=^+<>]|\A\s.*\s\Z", re.S)

_PLACE = re.compile(rf"{FORMULA}(\d+){FORMULA}")
_FORGED_PLACE = re.compile(rf"(?i)&#(?:x0*{ord(FORMULA):x}|0*{ord(FORMULA)});")
_CODE_TAG_OR_PLACE = re.compile(rf"<code[ >].*?</code>|<[^>]*>|{_PLACE.pattern}", re.S)
_DEFINITION = re.compile(r"\\(?:[a-z]*command|[a-z]*environment|[gex]?def|let)(?![A-Za-z])")
_PERCENT = re.compile(r"(?<!\\)%")
_WHOLE_DISPLAY = re.compile(r"\\begin\{(?:align|alignat|equation|gather|multline)\*?\}")
# What `\eqref`, `\label`, `\color` and a negative `\hspace` would put on the page.
_NOT_FROM_TEXT = re.compile(r'</?a\b[^>]*>| id="[^"<>]*"(?=[^<>]*>)')
_STYLE = re.compile(r'(<(?!mtd|mtable|mtr)\w+[^<>]*?) style="[^"]*"')


class Formula(NamedTuple):
    source: str  # as it was written, with its delimiters
    tex: str
    is_displayed: bool


def take_formulas(text: str) -> tuple[str, list[Formula]]:
    """Return the text with a numbered place for each formula, and the formulas."""
    if "$" not in text and "\\(" not in text and "\\[" not in text:
        return text, []
    if _FORGED_PLACE.search(text):
        return text, []
    pieces, position = [], 0
    formulas: list[Formula] = []
    for start, end, formula in _find(text):
        pieces += [text[position:start], f"{FORMULA}{len(formulas)}{FORMULA}"]
        formulas.append(formula)
        position = end
    return "".join(pieces) + text[position:], formulas


def with_sources(html: str, formulas: list[Formula]) -> str:
    """Fill each formula's place with its source."""
    return _PLACE.sub(lambda place: escape(formulas[int(place[1])].source), html)


def with_mathml(html: str, formulas: list[Formula]) -> str:
    """Fill each formula's place with MathML, or with its source within code or a tag."""

    def filled(found: re.Match[str]) -> str:
        if found[1] is None:
            return with_sources(found[0], formulas)
        formula = formulas[int(found[1])]
        mathml = typeset(formula.tex, is_displayed=formula.is_displayed)
        return mathml or f'<span class="ww-tex">{escape(formula.source)}</span>'

    return _CODE_TAG_OR_PLACE.sub(filled, html)


def typeset(tex: str, *, is_displayed: bool) -> str | None:
    """Return a formula as HTML, or None if it does not parse or is too large."""
    if len(tex) > MAX_FORMULA_CHARS or tex.count("\\") + tex.count("{") > MAX_COMMANDS_AND_GROUPS:
        return None
    if _DEFINITION.search(tex):  # a macro could grow past either limit
        return None
    tex = _PERCENT.sub(r"\\%", tex)  # as a comment, it would drop the rest of its line
    if not _WHOLE_DISPLAY.search(tex):
        # Chat programs allow both of these anywhere. TeX allows them only in an environment.
        if r"\\" in tex and is_displayed:
            tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
        if r"\tag" in tex:
            tex = rf"\begin{{equation}}{tex}\end{{equation}}"
    try:
        mathml = _converter().convert_with_local_state(tex, displaystyle=is_displayed)
    except LatexError:
        return None
    mathml = _STYLE.sub(r"\1", _NOT_FROM_TEXT.sub("", mathml))
    return f'<span class="ww-math">{mathml}</span>'


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def _find(text: str) -> Iterator[tuple[int, int, Formula]]:
    prose, position = blank_code(text), 0
    while found := _CANDIDATE.search(prose, position):
        start, position = found.span()
        if not (kind := found.lastgroup):
            continue
        holds_code = text[start:position] != found[0]
        if holds_code or not _is_formula(kind, found[kind]):
            position = found.start(kind)
            continue
        source, tex = found[0], found[kind]
        if "\n" in tex and _is_quoted(text, start):
            source, tex = _QUOTE_MARKS.sub("\n", source), _QUOTE_MARKS.sub("\n", tex)
        yield start, position, Formula(source, tex, kind in _DISPLAYED)


def _is_quoted(text: str, position: int) -> bool:
    return text[text.rfind("\n", 0, position) + 1 : position].lstrip().startswith(">")


def _is_formula(kind: str, body: str) -> bool:
    """Tell a formula from prices, from a shell's `$$` and from brackets that Markdown escapes."""
    if _ON_OWN_LINES.fullmatch(body):
        return True
    if _BLANK_LINE.search(body):
        return False
    if _TEX_SIGN.search(body):
        return True
    if kind == "round":
        return not _WORDS.search(body.strip())
    if kind == "square":
        return bool(_OPERATOR.search(body)) and not _WORDS.search(body)
    return not (_WORDS.search(body) or (kind == "single" and _PRICE.match(body)))
