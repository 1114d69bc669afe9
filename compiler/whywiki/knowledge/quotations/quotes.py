"""The passages of one record that are worth quoting on a compiled page."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from whywiki.knowledge.quotations.aspects import CHANGE, DONE, Aspect, Scanner
from whywiki.knowledge.quotations.clarity import clarity
from whywiki.knowledge.quotations.passages import Candidate, cued, left_to_do, opening
from whywiki.model import SPOKEN, Record, Turn
from whywiki.text.fitting import width
from whywiki.text.markup import plain
from whywiki.text.words import telling, terms_of

_KEPT: dict[Aspect, int] = {"why": 3, "outcome": 6, "failure": 2, "lesson": 3, "open": 5}
# How much of a turn is read. An answer gives its result first, and only the last has loose ends.
_READ_CHARS = {"user": 400, "assistant": 700, "note": 50_000}
_LAST_ANSWER_CHARS = 2000
_CONTEXT_CHARS = 120
_SHORT_PROMPT_WIDTH, _FULL_PROMPT_WIDTH = 12, 30
_ENOUGH_REASONS = 6
_REPORT, _REMARK, _LEFT_TO_DO = 6, 2, 8  # beside the weights of cues
_REPORT_CHARS = 160  # an answer says this early that it reports work
_FALLBACK_ANSWERS = 3
_LATENESS = 0.5  # added to a weight by the end of a record, since later words are more settled
_DETAIL = 0.65  # what an item of a transcript's list keeps, as one change among many
# What took more work matters more: the least factor, the most added, and the steps that add 1.
_LEAST_EFFORT, _MOST_EFFORT, _FULL_STEPS = 0.7, 0.8, 60
# What answers the request, above all the first, outweighs what happened on the way.
_UNRELATED, _PER_SHARED_TERM, _MOST_SHARED_TERMS, _FIRST_REQUEST = 0.75, 0.1, 3, 0.2


class Quote(Struct, array_like=True, frozen=True, gc=False):
    aspect: Aspect
    text: str  # as written, less its Markdown marks
    anchor: str
    score: float  # 0 for a line with no cue, which only makes up a lack
    moment: str | None  # as in `timeline.py`
    context: str  # how the prompt that led to it begins; empty for the record's first


class _Said(NamedTuple):
    turn: Turn
    prompt: str  # the last one that says what is wanted, unless that is the record's first
    steps: int  # the tool calls since the person last spoke


def quotes_of(
    record: Record, aspects: Collection[Aspect], moment_of: Callable[[Turn], str | None]
) -> list[Quote]:
    """Return a record's passages, best first.

    With no cue at all, take how its answer opens or how its work ends.
    """
    settled = list(_settled(record))
    answers = [said for said in settled if said.turn.role != "user"]
    last = answers[-1] if answers else None
    is_work = any(said.steps for said in answers)
    quotes: dict[str, Quote] = {}

    def add(aspect: Aspect, text: str, weight: float, said: _Said) -> None:
        if aspect in aspects and text not in quotes and (clear := clarity(text)):
            turn, context = said.turn, plain(said.prompt[:_CONTEXT_CHARS])
            if len(said.prompt) > _CONTEXT_CHARS:
                context += "…"
            if weight and turn.role == "assistant" and aspect != "why":
                weight *= _relevance(text, context, record.title)
            score = round(weight * clear, 2)
            quotes[text] = Quote(aspect, text, turn.anchor, score, moment_of(turn), context)

    reasons = 0
    for place, said in enumerate(settled, 1):
        # Reasons abound, and the decision log has those that were acted on.
        heard = _heard(said.turn.role, tuple(aspects), said is last, reasons < _ENOUGH_REASONS)
        if not heard:
            continue
        for aspect, text, weight, is_listed in _candidates(said.turn, heard, said is last):
            weight += _LATENESS * place / len(settled)
            if is_work:
                weight *= _LEAST_EFFORT + min(_MOST_EFFORT, math.sqrt(said.steps / _FULL_STEPS))
            if is_listed and record.is_transcript:
                weight *= _DETAIL
            add(aspect, text, weight, said)
            reasons += aspect == "why"
    is_advice = "why" in aspects and not (is_work and "outcome" in aspects)
    aspect, answers = ("why", answers) if is_advice else ("outcome", answers[::-1])
    for said in answers[:_FALLBACK_ANSWERS]:
        if not quotes and (found := opening(said.turn, Scanner(aspects))):
            add(aspect, found[0], 0, said)
    return _best(quotes.values())


def _relevance(text: str, request: str, title: str) -> float:
    """Return a factor for how far a passage answers its request. The first one is the title."""
    shared = terms_of(text) & terms_of(request or title)
    factor = _UNRELATED + _PER_SHARED_TERM * min(_MOST_SHARED_TERMS, len(shared))
    return factor if request else factor + _FIRST_REQUEST


def _best(quotes: Collection[Quote]) -> list[Quote]:
    seen: Counter[Aspect] = Counter()
    best = []
    for quote in sorted(quotes, key=lambda quote: -quote.score):
        seen[quote.aspect] += 1
        if seen[quote.aspect] <= _KEPT[quote.aspect]:
            best.append(quote)
    return best


def _settled(record: Record) -> Iterator[_Said]:
    """Leave out the running commentary between an assistant's tool calls, and plans."""
    prompt, steps, is_first = "", 0, True
    for turn, following in pairwise([*record.turns, None]):
        if not turn or turn.role not in SPOKEN or turn.label:
            steps += bool(turn and turn.role == "tool")
            continue
        if turn.role == "user":
            prompt = turn.text if not is_first and _is_request(turn.text) else prompt
            steps, is_first = 0, False
        if not (turn.role == "assistant" and following and following.role == "tool"):
            yield _Said(turn, prompt, steps)


def _is_request(prompt: str) -> bool:
    """After "yes", "commit it" or a slash command, the work is still that of the prompt before."""
    size = width(prompt[:_CONTEXT_CHARS])
    if size < _SHORT_PROMPT_WIDTH or prompt[0] in "/<[":
        return False
    return size >= _FULL_PROMPT_WIDTH or bool(telling(terms_of(prompt)))


@cache
def _heard(
    role: str, aspects: tuple[Aspect, ...], is_last: bool, wants_reasons: bool
) -> tuple[Aspect, ...]:
    """What was open in the middle of a session may have been settled by its end."""
    is_told = {"why": wants_reasons, "open": role != "user" and (is_last or role == "note")}
    return tuple(aspect for aspect in aspects if is_told.get(aspect, role != "user"))


def _candidates(turn: Turn, aspects: Collection[Aspect], is_last: bool) -> Iterator[Candidate]:
    """Yield a note's tasks, the opening of a report, and the passages with a cue."""
    if turn.role == "note":
        yield from (Candidate("open", text, _LEFT_TO_DO, False) for text in left_to_do(turn))
    scanner = Scanner(aspects)
    is_answer = turn.role == "assistant"
    is_report = (
        is_answer and "outcome" in aspects and DONE.search(turn.text[:_REPORT_CHARS].lower())
    )
    if is_report and (report := opening(turn, scanner)):
        text, is_listed = report
        aspect, weight = scanner.judge(text)
        if aspect in ("why", "outcome"):
            aspect, weight = "outcome", _REPORT if CHANGE.search(text.lower()) else _REMARK
        yield Candidate(aspect, text, weight, is_listed)
    chars = _LAST_ANSWER_CHARS if is_answer and is_last else _READ_CHARS[turn.role]
    yield from cued(turn, scanner, chars)
