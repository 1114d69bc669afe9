"""Cutting a sentence down to its choice, or to its reason."""

import re

from whywiki.knowledge.decisions.cues import is_in_japanese
from whywiki.knowledge.decisions.prose import Sentence, width
from whywiki.knowledge.decisions.terms import terms_of
from whywiki.text.markup import plain, unmarked

_MAX_WIDTH = 100
_MIN_WIDTH = 14
_OPENING = re.compile(
    r"^(?:(?:ok(?:ay)?|yes|yeah|so|then|also|and|but|now|actually|just|please|done|agreed"
    r"|no(?! (?!(?:[—–-]|let'?s|i|we|just|use|please|actually)[ '’]))"  # not that of "No caching"
    r"|i think|good (?:point|call|idea|catch)|you['’]re (?:absolutely )?right|let'?s|let me|got it"
    r"|hmm|well|perhaps|i['’](?:ll|ve|m|d)|we(?:'ll| will| should| can| need to| want to)|going to"
    r"|i (?:want|need) to|like to|can we|suggest|lean toward|fixed by|fix this by"
    r"|(?:the|a) (?:\w+ ){0,2}(?:fix|approach|solution)(?: here)?"
    r"(?: (?:is|would be) to|(?: is)?(?=:))"
    r"|(?:i|we) (?:have )?decided to|(?:i|my) recommend(?:ation)?|here's the fix)\b"
    # The punctuation of `no-cache`, `now()`, `.env` or `--force` belongs to the word.
    r"(?![-./]\w|\()(?:[\s,—–]|[.:-]++(?![\w/])|:)*"
    r"|(?:decision|decided|fix|solution|決定(?:事項)?|(?:修正)?方針(?:決定)?|結論) ?[:：] *"
    r"|(?:では|じゃあ|あと|また|ただし?|なお|そして|しかし|はい|了解です|なので|代わりに"
    r"|なるほど|まずは?|次に|続いて)"
    r"[、, ]+|じゃあ|\d{1,2}[.)] )+",
    re.I,
)
# English puts the reason after the choice, and Japanese puts it first.
_REASON_AFTER = re.compile(
    r",? (?=(?:because|since|so (?:that|it|we|the|they)|to (?:avoid|prevent|keep|ensure))\b)", re.I
)
_REASON_BEFORE = re.compile(r"(?:ので(?![はあすしも])|ため(?![のにで])|だから(?!です))[、, ]?")
_BRACKETED = re.compile(r"`[^`]+`|「[^「」]*」|（[^（）]*）|\([^()]*\)")
_THEREFORE = re.compile(r",? so (?=(?:i|we)['’](?:ll|m)|let['’]?s|let me)", re.I)
_FILE_FIRST = re.compile(r"^`?[\w:-]*+[./][\w./:-]++`? [—–-] ")
_DASH = re.compile(r" [—–] | -- ")
# Few titles are too long, so these are compiled only when one is.
_ASIDE = r"(?: |(?<![!-~]))\([^()]+\)|（[^（）]*）"
_POLITE_ENDING = (
    r"(?:(?<=[一-龥]{2})(?:し(?:てい)?|を行い)ま(?:す|した)"
    r"|(?<=[うくすつぶむるい])(?:形|方針|設計)(?:です|にしま(?:す|した)))$"
)
_FOLDERS = r"(?<![!-~])(?![!-~]*\*)(?:[!-.0-~]*/){2,}(?=[!-.0-~])"  # a glob needs its own
_LAST_STOP = re.compile(r"(?<![./ ])\.{1,3}$")  # not that of `git add .` or `./...`
_CLAUSE_END = (
    r", (?:and|then|but|which|with|while|\w+ing) |; | so | [—–-] |。|(?<=[一-龥]{2})して?、"
    r"|(?<=べき)だが、"
)
_CLAUSE_START = r"(?<=[ぁ-ん])(?<!が)、 ?+(?!そ[のれこ])"


def title_of(text: str) -> str:
    """Cut a sentence down to the choice that it states. No cut falls inside code."""
    whole = plain(text, keep_backticks=True)
    title = _OPENING.sub("", _THEREFORE.split(_FILE_FIRST.sub("", whole))[-1]) or whole
    after, before = _outside(_REASON_AFTER, title), _outside(_REASON_BEFORE, title)
    shorter = title[before.end() if before else 0 : after.start() if after else None]
    # In Japanese the reason may also hold the sentence's subject.
    is_whole = not before or (
        len(terms_of(shorter)) > 1 and shorter[0] != "そ" and "は、" not in title[: before.end()]
    )
    if width(shorter) >= _MIN_WIDTH and is_whole:
        title = shorter
    opens_with_code = title.startswith("`")
    title = fitted(unmarked(title) if "`" in title else title)
    first = title.split(" ")[0]
    is_word = first.isascii() and first.isalpha() and first.islower() and not opens_with_code
    return first.title() + title[len(first) :] if is_word and not is_in_japanese(title) else title


def _outside(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """A cut inside brackets would leave half of them on each side."""
    return pattern.search(_masked(text))


def _masked(text: str) -> str:
    return _BRACKETED.sub(lambda found: "_" * len(found[0]), text)


def fitted(text: str, room: int = _MAX_WIDTH) -> str:
    """Whole clauses read better than an ellipsis."""
    text = _LAST_STOP.sub("", text.rstrip("。:：、, "))
    for needless in (_ASIDE, _POLITE_ENDING, _FOLDERS):
        text = re.sub(needless, "", text).strip() if width(text) > room else text
    if width(text) <= room:
        return text
    masked = _masked(text)
    heads = [text[: end.start()].rstrip(",") for end in re.finditer(_CLAUSE_END, masked)]
    # A Japanese sentence keeps its verb for the end.
    tails = [text[start.end() :] for start in re.finditer(_CLAUSE_START, masked)]
    fitting = (part for part in [*heads[::-1], *tails] if 2 * _MIN_WIDTH <= width(part) <= room)
    return next(fitting, None) or _clipped(text, room)


def answer_title(answer: str, question: str) -> str:
    """A Japanese question that is cut short has lost what it asks."""
    gist = fitted(question, _MAX_WIDTH - width(f"{answer} — "))
    is_lost = gist.endswith("…") and is_in_japanese(gist) and width(answer) >= _MIN_WIDTH
    return answer if is_lost else f"{answer} — {gist}"


def _clipped(text: str, room: int) -> str:
    text = text[:room]
    while width(text) >= room:
        text = text[:-1]
    return (text.rpartition(" ")[0] if " " in text[-15:] else text).rstrip("、,（( ") + "…"


def reason_within(sentence: Sentence) -> Sentence | None:
    """The clause of a choice that says why."""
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
