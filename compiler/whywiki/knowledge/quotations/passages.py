"""A sentence of a turn, with the neighbour that it needs to be understood."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from whywiki.knowledge.quotations.aspects import CHANGE, Aspect, Scanner
from whywiki.knowledge.quotations.clarity import MAX_CHARS, clarity, leans
from whywiki.knowledge.quotations.set_aside import blank_set_aside
from whywiki.model import Turn
from whywiki.text.code import blank_fences
from whywiki.text.cues import Cue
from whywiki.text.fitting import width
from whywiki.text.markup import plain
from whywiki.text.sentences import Sentence, sentences_of

_OPENING_CHARS, _OPENING_SENTENCES = 700, 8
_CLEAR, _CLEAR_NEIGHBOUR = 0.55, 0.3
_FULL_WIDTH = 150  # a shorter sentence takes the next one along
_TASK = re.compile(r"^[-*] \[ \] .+", re.M)
_NAMES_NEXT_STEPS = Cue("quotations.next_steps")
_NEXT_STEPS = Cue(
    "quotations.next_steps", r"^(?:#+ |\*\*){}.*\n+((?:(?:[-*]|\d+\.) .+\n?)+)", flags=re.M | re.I
)


def opening(turn: Turn, scanner: Scanner) -> tuple[str, bool] | None:
    """The turn's first clear words, and whether they are an item of a list."""
    text = turn.text
    head = text if len(text) <= _OPENING_CHARS else text[: text.rfind("\n", 0, _OPENING_CHARS)]
    sentences: list[Sentence] = []
    head = blank_set_aside(blank_fences(head[: 2 * _OPENING_CHARS]))
    found = islice(sentences_of(Turn(turn.role, head)), _OPENING_SENTENCES)
    for sentence in found:
        sentences.append(sentence)
        words = plain(sentence.text)
        is_bold = not sentence.marker and sentence.text.startswith("**")
        if sentence.is_heading or (is_bold and words.endswith((":", "："))):
            # Such as "**Split the module into seven files:**", above the list of them.
            if CHANGE.search(words.lower()) and clarity(words := words.rstrip(":：")) >= _CLEAR:
                return words, False
        elif sentence.marker != "|" and clarity(words) >= _CLEAR:
            place = len(sentences) - 1
            return _passage([*sentences, *islice(found, 1)], place, scanner), bool(sentence.marker)
    return None


class Candidate(NamedTuple):
    aspect: Aspect
    text: str
    weight: float
    is_listed: bool  # whether it is an item of a list


def cued(turn: Turn, scanner: Scanner, chars: int) -> Iterator[Candidate]:
    """Yield the passage of each sentence with a cue near the turn's start.

    Only the lines that hold a cue are cut into sentences.
    """
    line_break = "\n\n" if turn.role == "note" else "\n"  # people wrap their notes
    end = turn.text.find(line_break, chars)
    text = blank_fences(turn.text if end < 0 else turn.text[:end])
    if not scanner.is_cued(text):
        return
    lines = list(filter(None, blank_set_aside(text).split(line_break)))
    for line in scanner.cued(lines) if len(lines) > 1 else lines:
        sentences = list(sentences_of(Turn(turn.role, line)))
        for place, sentence in enumerate(sentences):
            if sentence.is_heading or sentence.marker == "|":
                continue
            aspect, weight = scanner.judge(sentence.text)
            if weight:
                passage = _passage(sentences, place, scanner)
                yield Candidate(aspect, passage, weight, bool(sentence.marker))


def left_to_do(turn: Turn) -> Iterator[str]:
    """Yield a turn's unticked tasks, and the items under a heading such as "Next steps"."""
    if "[ ]" not in turn.text and not _NAMES_NEXT_STEPS.is_in(turn.text.lower()):
        return
    text = blank_set_aside(blank_fences(turn.text))
    steps = [line for line in "\n".join(_NEXT_STEPS.findall(text)).split("\n") if "[x]" not in line]
    for line in _TASK.findall(text) + steps:
        yield _joined(*(plain(sentence.text) for sentence in sentences_of(Turn("note", line))))


def _passage(sentences: list[Sentence], place: int, scanner: Scanner) -> str:
    text, line = plain(sentences[place].text), sentences[place].line
    if leans(text):
        other = place - 1
    elif width(text) < _FULL_WIDTH:
        other = place + 1
    else:
        return text
    if not 0 <= other < len(sentences) or sentences[other].line != line:
        return text
    neighbour = plain(sentences[other].text)
    if other > place and scanner.judge(neighbour)[0] != "why":
        return text  # the next one is news of its own
    both = _joined(neighbour, text) if other < place else _joined(text, neighbour)
    return both if len(both) <= MAX_CHARS and clarity(neighbour) >= _CLEAR_NEIGHBOUR else text


def _joined(*sentences: str) -> str:
    return "".join(text + " " * text[-1:].isascii() for text in sentences).rstrip()
