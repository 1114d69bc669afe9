"""The parts of a text that list options, drawbacks or what was turned down.

Their lines give reasons too, but not for what was done, and alone they read as if they did.
"""

import re

from whywiki.text.cues import Cue
from whywiki.text.headings import LINE

_MAY_HOLD = Cue("quotations.may_weigh", "{refused}|{}|❌|~~", flags=0)
_SAYS_REFUSED = Cue("quotations.refused")
_HEADS_REFUSED = Cue("quotations.refused", r"(?:^|[(（\[【:：—–-] ?|{before_refused}){}|{}\W*$")
_IS_WEIGHED = Cue("quotations.weighed", "{}(?: ?[(（].*)?|{one_option}.*")
_IS_BARE_LABEL = Cue(
    "quotations.weighed", "{}|(?:{one_option} ?)?[(（]?{refused}[)）]?{refused_noun}?"
)
_CHOSEN = Cue("quotations.chosen", whole_words=True)
_BEFORE_COLON = re.compile(r"[^:：.。]{1,60}(?=[:：])")
_DECORATION = re.compile(r"^[\W\d_]+|[\s*_:：]+$|\*\*")
_STRUCK_OUT = ("❌", "~~", "Bad, because")
_MAX_LABEL_CHARS = 200


def blank_set_aside(text: str) -> str:
    """Return the text with those parts' lines emptied. Fenced code must be blank already."""
    if not _MAY_HOLD.is_in(text.lower()):
        return text
    lines = [_Line(line) for line in text.split("\n")]
    kept: list[str] = []
    while len(kept) < len(lines):
        start = len(kept)
        if lines[start].sets_aside():
            kept += [""] * (_end_of_part(lines, start) - start)
        else:
            kept.append(lines[start].text)
    return "\n".join(kept)


class _Line:
    def __init__(self, text: str) -> None:
        self.text = text
        indent, hashes, bullet, words = LINE.findall(text)[0]
        self.indent, self.level, self.is_item = len(indent), len(hashes), bool(bullet)
        if words.startswith(("•", "・")):  # these need no space after them
            self.is_item, words = True, words[1:]
        self.words: str = words.strip()
        is_short = len(self.words) <= _MAX_LABEL_CHARS
        self.ends_in_colon = is_short and self.words.rstrip("*_").endswith((":", "："))
        self.is_bold = is_short and self.words.startswith("**") and self.words.endswith("**")

    @property
    def label(self) -> str:
        return _bare(self.words[:_MAX_LABEL_CHARS])

    def sets_aside(self) -> bool:
        """Whether it is, or opens with, the label of such a part."""
        if self.words.startswith(_STRUCK_OUT):
            return True
        if self.ends_in_colon and _SAYS_REFUSED.search(self.label):
            return True
        if (self.level or self.is_bold or self.ends_in_colon) and _names_a_part(self.label):
            return True
        opening = None if self.level else _BEFORE_COLON.match(self.words)
        if not opening:
            return bool(_IS_BARE_LABEL.fullmatch(self.words))
        return _names_a_part(_bare(opening[0]))


def _bare(label: str) -> str:
    return _DECORATION.sub("", label).lower()


def _names_a_part(label: str) -> bool:
    if _HEADS_REFUSED.search(label):
        return True
    return bool(_IS_WEIGHED.fullmatch(label)) and not _CHOSEN.search(label)


def _end_of_part(lines: list[_Line], start: int) -> int:
    """Return the number of the first line that the label at `start` no longer governs."""
    label = lines[start]
    introduces = label.ends_in_colon or label.is_bold or not _BEFORE_COLON.match(label.words)
    awaits_text = introduces and not label.words.startswith(_STRUCK_OUT)
    for number in range(start + 1, len(lines)):
        line, previous = lines[number], lines[number - 1]
        if not line.words:
            continue
        if line.level or label.level:
            is_over = _ends_section(line, label)
        elif line.indent > label.indent:
            is_over = False
        elif label.is_item or line.is_item:
            is_over = label.is_item or line.indent < label.indent
        elif _opens_with_choice(line) or (line.ends_in_colon and not awaits_text):
            is_over = True
        else:
            # A paragraph belongs to the label or bold name above it, and may be wrapped.
            is_wrapped = bool(previous.words) and not _BEFORE_COLON.match(line.words)
            is_over = not (awaits_text or is_wrapped or line.words.startswith("**"))
        if is_over:
            return number
        awaits_text = line.is_bold
    return len(lines)


def _ends_section(line: _Line, label: _Line) -> bool:
    if not line.level:
        return not (line.is_item or line.indent) and _opens_with_choice(line)
    if not label.level or line.level <= label.level:
        return True
    return _opens_with_choice(line)


def _opens_with_choice(line: _Line) -> bool:
    """Whether its label, such as "Decision:", turns to what was chosen."""
    opening = _BEFORE_COLON.match(line.words)
    label = line.label if line.level or line.is_bold else _bare(opening[0]) if opening else ""
    return bool(_CHOSEN.search(label)) and not _SAYS_REFUSED.search(label)
