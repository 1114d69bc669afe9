"""Cutting a sentence down to its choice, or to its reason."""

import re

from whywiki.knowledge.decisions.prose import Sentence, plain, width
from whywiki.knowledge.decisions.terms import terms_of

_MAX_WIDTH = 90
_MIN_WIDTH = 14
_OPENING = re.compile(
    r"^(?:(?:ok(?:ay)?|yes|yeah|no|so|then|also|and|but|now|actually|just|please|done|agreed"
    r"|i think|good (?:point|call|idea|catch)|you're right|let'?s|let me"
    r"|i['’](?:ll|ve|m)|we(?:'ll| will)"
    r"|(?:i|we) (?:have )?decided to|(?:i|my) recommend(?:ation)?|here's the fix)\b[\s,.:—–-]*"
    r"|(?:decision|decided|fix|決定(?:事項)?|方針(?:決定)?|結論) ?[:：] *"
    r"|(?:では|じゃあ|あと|また|ただし?|なお|そして|しかし|はい|了解です|なので|代わりに)"
    r"[、, ]+|じゃあ)+",
    re.I,
)
# English puts the reason after the choice, and Japanese puts it first.
_REASON_AFTER = re.compile(
    r",? (?=(?:because|since|so (?:that|it|we|the|they)|to (?:avoid|prevent|keep|ensure))\b)", re.I
)
_REASON_BEFORE = re.compile(r"(?:ので|ため(?![のにで])|だから)[、, ]?")
_ASIDE = re.compile(r" ?\([^()]*\)(?<!\(\))|（[^（）]*）")
_PATH = re.compile(r"[!-~]+")
_DASH = re.compile(r" [—–] | -- ")


def title_of(text: str) -> str:
    title = _OPENING.sub("", plain(text)) or plain(text)
    shorter = _REASON_BEFORE.split(_REASON_AFTER.split(title)[0])[-1]
    if width(shorter) >= _MIN_WIDTH and (shorter.isascii() or len(terms_of(shorter)) > 1):
        title = shorter
    if width(title) > _MAX_WIDTH:
        title = _ASIDE.sub("", title)
    if width(title) > _MAX_WIDTH and width(head := _DASH.split(title)[0]) >= 2 * _MIN_WIDTH:
        title = head if not _PATH.fullmatch(head) else title.removeprefix(head)[3:].strip()
    was_cut_in = title.isascii() and not text.startswith(("`", "**`", title[:8]))
    return clipped(
        title[:1].upper() + title[1:]
        if was_cut_in and f"`{title[:3]}" not in text and title.split(" ")[0].isalpha()
        else title
    )


def clipped(text: str) -> str:
    text = text.rstrip("。.:：、, ")
    if width(text) <= _MAX_WIDTH:
        return text
    text = text[:_MAX_WIDTH]
    while width(text) >= _MAX_WIDTH:
        text = text[:-1]
    return (text.rpartition(" ")[0] if " " in text[-15:] else text).rstrip("、,（( ") + "…"


def reason_within(sentence: Sentence) -> Sentence | None:
    """The clause of a choice that says why."""
    text = sentence.text
    if after := _REASON_AFTER.search(text):
        return sentence.part(text[after.end() :])
    if before := _REASON_BEFORE.search(text):
        return sentence.part(text[: before.end()].rstrip("、, "))
    choice, *after_dash = _DASH.split(text, maxsplit=1)
    if after_dash and sentence.part(f"{choice} —").has(
        "keeping", "declined", "deliberate", "removal"
    ):
        return sentence.part(after_dash[0])
    return None
