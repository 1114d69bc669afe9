"""How much a sentence tells a reader who has not seen what came before it."""

import re

from whywiki.text.cues import Cue
from whywiki.text.fitting import width

MAX_CHARS = 260
_MIN_WIDTH, _FULL_WIDTH = 26, 80
_LEAST_FOR_SHORT = 0.2  # what a sentence that says nothing keeps of its clarity
_LEAST_FOR_REFERENCES = 0.5  # and one that is all paths and hashes
_LEANING, _CHORE_FACTOR = 0.55, 0.45
_ENDING_CHARS, _OPENING_CHARS = 6, 40

# Besides the wordings, these find questions, lead-ins, table rows and code.
_NOT_A_STATEMENT_END = Cue("quotations.no_statement_end", r"(?:[?？:：、,{;…]|\.\.\.|{})$", flags=0)
_NOT_A_STATEMENT = Cue("quotations.no_statement", r"{}| \| ", flags=0)
_NOT_A_STATEMENT_START = Cue("quotations.no_statement_start", "[|{<$#]|{}", flags=0)
# A line of a change list opens with a path.
_LEANS = Cue("quotations.leaning", r"{}|[\w.@-]*[/.]\w", whole_words=True, flags=re.A)
_CHORE = Cue("quotations.chore", flags=re.A)
_REFERENCE = re.compile(r"(?<![!-~])(?:[!-.0-~]*+/[!-~]{8,}|[0-9a-f]{7,40}\b)")


def leans(sentence: str) -> bool:
    """Tell whether a sentence needs the one before it."""
    return bool(_LEANS.match(sentence[:_OPENING_CHARS].lower()))


def clarity(sentence: str) -> float:
    """Score a sentence from 0, for what is never quoted, to 1."""
    if len(sentence) > MAX_CHARS or width(sentence) < _MIN_WIDTH:
        return 0
    text = sentence.lower()
    if (
        _NOT_A_STATEMENT_END.search(text[-_ENDING_CHARS:])
        or _NOT_A_STATEMENT_START.match(text)
        or _NOT_A_STATEMENT.search(text)
    ):
        return 0
    said = width(_REFERENCE.sub("", text))  # paths, addresses and hashes say nothing
    clear = _scaled(said / _FULL_WIDTH, _LEAST_FOR_SHORT)
    clear *= _scaled(said / width(text), _LEAST_FOR_REFERENCES)
    if leans(text):
        clear *= _LEANING
    if _CHORE.search(text):
        clear *= _CHORE_FACTOR
    return clear


def _scaled(share: float, least: float) -> float:
    """Map a share between 0 and 1 to a factor between `least` and 1."""
    return min(1, least + (1 - least) * share)
