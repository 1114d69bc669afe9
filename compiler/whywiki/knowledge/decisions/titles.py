"""Cutting a sentence down to its choice, or to its reason."""

import re
from functools import cache

from whywiki.text import lexicon
from whywiki.text.cues import Cue
from whywiki.text.fitting import TITLE_WIDTH, blank_brackets, fitted, width
from whywiki.text.markup import plain, unmarked
from whywiki.text.sentences import Sentence
from whywiki.text.words import is_in_japanese, terms_of

_MIN_WIDTH = 14
_REASON_AFTER = Cue("titles.reason_after")
_REASON_BEFORE = Cue("titles.reason_before")
_THEREFORE = Cue("titles.therefore")
_SUBJECT = Cue("titles.subject")
_BACK_REFERENCE = Cue("titles.back_reference")
# The punctuation of `no-cache`, `now()`, `.env` or `--force` belongs to the word.
_WITH_PUNCTUATION = r"{}\b(?![-./]\w|\()(?:[\s,—–]|[.:-]++(?![\w/])|:)*"
_FILE_FIRST = re.compile(r"^`?[\w:-]*+[./][\w./:-]++`? [—–-] ")
_DASH = re.compile(r" [—–] | -- ")


@cache
def _opening() -> re.Pattern[str]:
    lead_in = lexicon.pattern("titles.lead_in", _WITH_PUNCTUATION)
    label = lexicon.pattern("titles.label")
    return re.compile(rf"^(?:{lead_in}|(?:{label}) ?[:：] *|\d{{1,2}}[.)] )+", re.I)


def title_of(text: str) -> str:
    """Cut a sentence down to the choice that it states. No cut falls inside code."""
    whole = plain(text, keep_backticks=True)
    conclusion = _THEREFORE.split(_FILE_FIRST.sub("", whole))[-1]
    title = _without_reason(_opening().sub("", conclusion) or whole)
    opens_with_code = title.startswith("`")
    title = fitted(unmarked(title) if "`" in title else title)
    first = title.split(" ")[0]
    is_word = first.isascii() and first.isalpha() and first.islower() and not opens_with_code
    if is_word and not is_in_japanese(title):
        return first.title() + title[len(first) :]
    return title


def _without_reason(sentence: str) -> str:
    """Cut off the reason, if the rest can stand alone."""
    after, before = _outside(_REASON_AFTER, sentence), _outside(_REASON_BEFORE, sentence)
    start = before.end() if before else 0
    choice = sentence[start : after.start() if after else None]
    if width(choice) < _MIN_WIDTH:
        return sentence
    if before:
        needs_reason = _BACK_REFERENCE.match(choice) or _SUBJECT.search(sentence[:start])
        if needs_reason or len(terms_of(choice)) <= 1:
            return sentence
    return choice


def _outside(cue: Cue, text: str) -> re.Match[str] | None:
    """Find a cue outside brackets, where a cut would leave half of them on each side."""
    return cue.search(blank_brackets(text))


def answer_title(answer: str, question: str) -> str:
    """Join an answer and its question. A Japanese question that is cut short is left out."""
    gist = fitted(question, TITLE_WIDTH - width(f"{answer} — "))
    is_lost = gist.endswith("…") and is_in_japanese(gist) and width(answer) >= _MIN_WIDTH
    return answer if is_lost else f"{answer} — {gist}"


def reason_within(sentence: Sentence) -> Sentence | None:
    """Return the clause of a choice that says why."""
    text = sentence.text
    if therefore := _THEREFORE.search(text):
        return sentence.part(text[: therefore.start()])
    if after := _outside(_REASON_AFTER, text):
        return sentence.part(text[after.end() :])
    if before := _outside(_REASON_BEFORE, text):
        return sentence.part(text[: before.end()].rstrip("、, "))
    choice, *after_dash = _DASH.split(text, maxsplit=1)
    if after_dash and sentence.part(f"{choice} —").has(
        "keeping", "declined", "deliberate", "removal"
    ):
        return sentence.part(after_dash[0])
    return None
