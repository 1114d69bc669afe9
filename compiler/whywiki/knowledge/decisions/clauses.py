"""Cutting a sentence down to its choice, or to its reason."""

import re
from functools import cache

from whywiki.text import lexicon
from whywiki.text.cues import Cue
from whywiki.text.fitting import blank_brackets, fitted, width
from whywiki.text.markup import plain, unmarked
from whywiki.text.sentences import Sentence
from whywiki.text.words import function_words, is_in_japanese

_MIN_WIDTH = 14
_MIN_NAMES = 2
_ROOM = 130  # a long title is better than half of one
_WORD = re.compile(r"[a-z][!-~]*[a-z\d]|[ァ-ヶー]{2,}|[一-龥々]{1,3}")
_WRAPPED = re.compile(r"(?<![ -~])\n *")  # Japanese needs no space where a line was broken
_ASIDE = re.compile(r" \([^()]*\)|（[^（）]*）")
# A picture, a folder or a commit's type before the words, and line or issue numbers among them.
_NOT_WORDS = re.compile(
    r"^(?:[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]+ *|@[!-~]+/ )?"
    r"(?:(?:feat|fix|docs|refactor|perf|chore|test|build|ci|style)(?:\([^()]*\))?!?: +)?"
    r"| \((?:#\d+|lines? ~?[\d, –-]+)\)"
)
_REASON_AFTER = Cue("titles.reason_after")
_REASON_BEFORE = Cue("titles.reason_before")
_THEREFORE = Cue("titles.therefore")
_BARE_REFUSAL = Cue("titles.bare_refusal", whole_words=True, flags=0)
_SUBJECT = Cue("titles.subject")
_BACK_REFERENCE = Cue("titles.back_reference")
# The punctuation of `no-cache`, `now()`, `.env` or `--force` belongs to the word.
_WITH_PUNCTUATION = r"{}\b(?![-./]\w|\()(?:[\s,—–]|[.:-]++(?![\w/])|:)*"
_FILE_FIRST = re.compile(r"^`?[\w:-]*+[./][\w./:-]++`? [—–-] ")
_CODE = re.compile(r'"[^"]+"|(?<![!-~])[!-~]*?(?:\w[._/=]\w|[a-z][A-Z]|\w\()[!-~]*', re.A)
_DASH = re.compile(r" [—–] | -- ")


@cache
def _opening() -> re.Pattern[str]:
    lead_in = lexicon.pattern("titles.lead_in", _WITH_PUNCTUATION)
    label = f"{lexicon.pattern('titles.label')}|{lexicon.pattern('titles.plan_prefix')}"
    return re.compile(rf"^(?:{lead_in}|(?:{label}) ?[:：] *|\d{{1,2}}[.)] )+", re.I)


def naming_words(title: str) -> set[str]:
    """Return the words with which a title names things, outside brackets. A path is one word."""
    words = _WORD.findall(_ASIDE.sub(" ", title).lower())
    return set(words) - function_words()


def without_code(title: str) -> str:
    """Put an underscore in place of each identifier, path and quoted value."""
    return _CODE.sub("_", title)


def title_of(text: str, *, whole: bool = False) -> str:
    """Cut a sentence down to the choice that it states. No cut falls inside code.

    With `whole`, it is not shortened to fit.
    """
    words = _NOT_WORDS.sub("", " ".join(plain(_WRAPPED.sub("", text), keep_backticks=True).split()))
    conclusion = _THEREFORE.split(_FILE_FIRST.sub("", words))[-1]
    title = without_reason(_opening().sub("", conclusion) or words)
    title = _BARE_REFUSAL.sub(r"Do \g<0>", title) if _opening().match(conclusion) else title
    opens_with_code = title.startswith("`")
    title = fitted(unmarked(title) if "`" in title else title, 3 * len(title) if whole else _ROOM)
    first = title.split(" ")[0]
    is_word = first.isascii() and first.isalpha() and first.islower() and not opens_with_code
    if is_word and not is_in_japanese(title):
        return first.title() + title[len(first) :]
    return title


def without_reason(sentence: str) -> str:
    """Cut off the reason, if the rest can stand alone."""
    after, before = _outside(_REASON_AFTER, sentence), _outside(_REASON_BEFORE, sentence)
    start = before.end() if before else 0
    choice = sentence[start : after.start() if after else None]
    if width(choice) < _MIN_WIDTH:
        return sentence
    if before:
        needs_reason = _BACK_REFERENCE.match(choice) or _SUBJECT.search(sentence[:start])
        if needs_reason or len(naming_words(choice)) < _MIN_NAMES:
            return sentence
    return choice


def _outside(cue: Cue, text: str) -> re.Match[str] | None:
    """Find a cue outside brackets, where a cut would leave half of them on each side."""
    return cue.search(blank_brackets(text))


def reason_within(sentence: Sentence) -> Sentence | None:
    """Return the clause of a choice that says why."""
    text = sentence.text
    unwrapped = text.replace("\n", " ")  # every character keeps its place
    if therefore := _THEREFORE.search(unwrapped):
        return sentence.part(text[: therefore.start()])
    if after := _outside(_REASON_AFTER, unwrapped):
        return sentence.part(text[after.end() :])
    if before := _outside(_REASON_BEFORE, text):
        return sentence.part(text[: before.end()].rstrip("、, "))
    choice, *after_dash = _DASH.split(text, maxsplit=1)
    if after_dash and sentence.part(f"{choice} —").has("keeping", "declined", "change"):
        return sentence.part(after_dash[0])
    return None
