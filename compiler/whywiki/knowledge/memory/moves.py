"""The wording that tells a lesson, a change of mind or a one-off detail in a daily note."""

import re
from collections.abc import Iterable

from whywiki.knowledge.memory.passages import Passage
from whywiki.search.analysis import fold
from whywiki.text.words import likeness, terms_of

_OPENING = r"(?:^|[.:;—] |\b(?:should|must|will|so) )"
LABEL = re.compile(
    r"^\**(?:lessons?(?: learned)?|takeaway|note to self|教[訓训]|学び)(?:\**[:：]|[:：]\**)\**\s*",
    re.I,
)
_LESSON = re.compile(
    r"\b(?:lessons?\b|takeaway|note to self|next time|from now on|in future|going forward"
    r"|learn(?:ed|t) (?:that|to|the)|remember (?:to|that)|rule of thumb)|^(?:til|learned|rule)\b"
    rf"|{_OPENING}(?:always|never|avoid|make sure|don't|do not) (?!know|think|mind|\w+ed\b)"
    r"|教[訓训]|学び|学んだ|今後は|次回?から|次回は|必ず|べき(?:だ|で|。|$)|てはいけない|てはならない"
    r"|ようにする|ないこと。?$|すること。?$|以后|务必",
    re.I,
)
_CHANGE = re.compile(
    r"\b(?:no longer|any ?more|instead of|rather than|replac(?:e[sd]|ing)|supersede[sd]"
    r"|switch(?:ed|ing)|chang(?:ed|ing)|moved? (?:from|to)|(?:is|are|we) now|now uses?|was wrong"
    r"|raised|lowered|extended|shortened|correction)\b"
    r"|ではなく|やめ[たてる、]|変更|に変え|切り替え|置き換え|撤回|訂正|廃止|延ば|縮め|代わりに|改为|不再",
    re.I,
)
_DROPPED = re.compile(
    r"\b(?:instead of|rather than|no longer uses?|(?:switched|moved) from) (\S+)"
    r"|([^\sぁ-ん、。]{1,30}) ?(?:ではなく|[をは]やめ|の代わりに)",
    re.I,
)
_SPACING = re.compile(r"[\s、。]+|[.,!](?!\w)")
_DETAIL = re.compile(
    r"\b(?:debug\w*|traceback|stack ?trace|exit code|typo|restart(?:ed|ing)|re-?ran|retried|pid \d"
    r"|one-off|temporar\w+|breakpoint|flaky|print statements?"
    r"|(?-i:E(?:CONN|NO|ACC|ADDR|TIME)[A-Z]+))\b"
    r"|(?:error|exception)[:：]|/tmp/"
    r"|デバッグ|スタックトレース|タイポ|打ち間違|再起動|再実行|一時的|一回限り|エラー|ログを|调试|报错",
    re.I,
)
_STILL_OPEN = re.compile(
    r"^\[ \]|\b(?:todo|unresolved|still|tomorrow|decided)\b|未解決|要確認|明日|まだ|決定|決めた",
    re.I,
)
_QUESTION = re.compile(r"[?？]$|か。?$")
_DENIAL = re.compile(r"\b(?:not|never|no|avoid)\b|n't|ない|禁止|ません", re.I)
_SAME_SUBJECT, _SAME_WORDS = 0.5, 0.8


def is_lesson(passage: Passage) -> bool:
    text = passage.dated.text
    is_cued = (
        passage.kind in ("lesson", "rule") or _LESSON.search(text) or LABEL.match(passage.text)
    )
    return bool(is_cued) and not _is_unsettled(text)


def is_detail(passage: Passage, lines: list[str]) -> bool:
    has_output = any(line.lstrip().startswith("```") for line in lines)
    is_failure = has_output and re.search("error|fail", passage.text, re.I)
    is_cued = is_failure or _DETAIL.search(f"{passage.parent.title} {passage.text}")
    return bool(is_cued) and not (_STILL_OPEN.search(passage.text) or is_lesson(passage))


def _is_unsettled(text: str) -> bool:
    return text.startswith("[ ]") or bool(_QUESTION.search(text))


def _stance(text: str) -> tuple[bool, set[str]]:
    return bool(_DENIAL.search(text)), set(re.findall(r"\d+", text))


def wording_of(text: str) -> str:
    """A text without its case, spacing and stops. Shared words prove no agreement, so only a line
    with the same wording as an entry is known already."""
    return _SPACING.sub("", fold(text))


def most_overturned(new: Passage, beliefs: Iterable[Passage]) -> Passage | None:
    """The older entry that a passage replaces, if there is one."""
    text = new.dated.text
    is_change = _CHANGE.search(text)
    if _is_unsettled(text) or not (is_change or is_lesson(new)):
        return None
    terms = terms_of(text)
    dropped = terms_of(" ".join(a or b for a, b in _DROPPED.findall(text)))

    def score(old: Passage) -> float:
        theirs = terms_of(old.text)
        alike = likeness(terms, theirs)
        if not is_change:
            return alike if alike >= _SAME_WORDS and _stance(text) != _stance(old.dated.text) else 0
        # A short entry in favour of what is given up needs no second word in common.
        is_dropped = dropped & theirs and len(theirs) <= 3 and not _DENIAL.search(old.text)
        return max(alike, _SAME_SUBJECT) if is_dropped else alike

    return max((old for old in beliefs if score(old) >= _SAME_SUBJECT), key=score, default=None)
