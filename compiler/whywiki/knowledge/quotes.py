"""The sentences of one record that say why, or what came of it."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from whywiki.model import SPOKEN, Record, Turn
from whywiki.vault.code import blank_fences

Lens = Literal["why", "outcome"]

_PER_LENS = 6
_MIN_WIDTH, _MAX_CHARS = 28, 260


class Cue(NamedTuple):
    """Wordings, separated by commas. Each is a pattern; English ones are in lower case."""

    weight: int
    japanese: str
    english: str


_CHOICE = Cue(
    4,
    "採用し,採用す,不採用,見送,撤回,に決め,に決定,決定[:：],結論[:：は],ことにし,にしよう,"
    "で行こう,でいこう,方針[:：],方針にし,と判断し",
    "decided,decision:,chose,go with,going with,we rejected,settled on,opted,let's use,we'll use",
)
_REASON = Cue(
    3,
    "理由は,理由[:：],なぜなら,からです,からだ,ためです,ため。,ので[、。],決め手",
    "because,so that,the reason,to avoid,trade-?off,instead of,rather than",
)
_ADVICE = Cue(2, "おすすめ,お勧め,推奨し,勧め", "i recommend,i suggest,i'd use")
_RESULT = Cue(
    4,
    "完了し,完了で,実装しました,修正しました,解消し,成功し,失敗し,通りました,通過し,減りました,"
    "増えました,になりました,マージしました",
    "implemented,fixed,merged,shipped,deployed,completed,passe[sd],tests pass,failed,fell,"
    r"dropped,is done,now \w+s",
)
_FINDING = Cue(
    3, "原因は,教訓,問題は,指摘は,ませんでした", "root cause,the cause,lesson,i found,turned out"
)
_ACT = Cue(2, "しました,できました", "added,removed,updated,created,pushed,committed,took")
CUES: dict[Lens, list[Cue]] = {
    "why": [_CHOICE, _REASON, _ADVICE],
    "outcome": [_RESULT, _FINDING, _ACT],
}


def _either(*wordings: str) -> str:
    return "|".join(wordings).replace(",", "|")


def _pattern(cue: Cue) -> re.Pattern[str]:
    return re.compile(rf"{_either(cue.japanese)}|\b(?:{_either(cue.english)})(?![a-z])")


# Each language has a scan of its own, since `re` is fast only when it knows the first character.
_JAPANESE = {lens: re.compile(_either(*(c.japanese for c in CUES[lens]))) for lens in CUES}
_ENGLISH = {
    lens: re.compile(rf"[ \n*](?:{_either(*(c.english for c in CUES[lens]))})(?![a-z])")
    for lens in CUES
}
_WEIGHTS = {lens: [(_pattern(cue), cue.weight) for cue in CUES[lens]] for lens in CUES}
_GIVES_REASON = _pattern(_REASON)
_FAILURE = re.compile("fail|error|flaky|失敗|エラー")
_KANA = re.compile("[ぁ-ん]")
_SENTENCE_END = re.compile(
    r"[。！？][」）]?|(?<!\b\d)(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?](?:\*\*)?(?= |$)"
)
_MARKUP = re.compile(
    r"^[\s>#]*(?:(?:[-*+•]|\d+[.)]) +)?(?:\[[ x]\] )?|\*\*|`|!?\[\[(?:[^\]|]*\|)?|\]\]"
)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
# Questions, introductions, narration, apologies, table rows and code.
_NOT_A_STATEMENT = re.compile(
    r"[?？:：、,{;]$|か。$|ください。?$|以下の|次の(?:とおり|通り|よう)|\| .* \|"
    r"|^(?:[|{<$]|let me|let's see|now let|now i|i need|承知|了解|申し訳|すみません)"
    r"|\bi['’](?:ll |m \w+ing)",
    re.I,
)


class Quote(Struct, array_like=True, frozen=True):
    lens: Lens
    text: str  # as written, less its Markdown marks
    anchor: str
    score: float


def quotes_of(record: Record, lens: Lens) -> list[Quote]:
    """The best first. With no cue at all, how the record opens or how its work ends."""
    turns = [turn for turn in _settled_turns(record) if lens == "why" or turn.role != "user"]
    quotes: dict[str, Quote] = {}
    for place, turn in enumerate(turns, 1):
        for sentence in _cued_sentences(turn, lens):
            if sentence not in quotes and _is_quotable(sentence):
                # A session's later words are the more settled.
                score = _score(sentence, lens) + place / len(turns)
                quotes[sentence] = Quote(lens, sentence, turn.anchor, score)
    if quotes:
        return sorted(quotes.values(), key=lambda quote: -quote.score)[:_PER_LENS]
    answers = [turn for turn in turns if turn.role != "user"]
    for turn in (answers if lens == "why" else answers[::-1])[:3]:
        for line in blank_fences(turn.text[:1500]).split("\n"):
            end = _SENTENCE_END.search(line)
            if end and _is_quotable(sentence := _plain(line[: end.end()])):
                return [Quote(lens, sentence, turn.anchor, 0)]
    return []


def _settled_turns(record: Record) -> list[Turn]:
    """Leave out the running commentary between an assistant's tool calls."""
    return [
        turn
        for turn, following in pairwise([*record.turns, None])
        if turn and turn.role in SPOKEN
        if not (turn.role == "assistant" and following and following.role == "tool")
    ]


def _score(sentence: str, lens: Lens) -> float:
    lowered = sentence.lower()
    score = sum(weight for cue, weight in _WEIGHTS[lens] if cue.search(lowered))
    is_diagnosis = lens == "why" and _FAILURE.search(lowered)
    says_little = _width(sentence) < 2 * _MIN_WIDTH
    return score * (0.4 if is_diagnosis else 1) * (0.7 if says_little else 1)


def _width(sentence: str) -> int:
    """Japanese says in one character what English says in two or three."""
    return len(sentence) if sentence.isascii() else len(sentence.encode()) * 3 // 4


def _cued_sentences(turn: Turn, lens: Lens) -> Iterator[str]:
    text = blank_fences(turn.text)
    if _KANA.search(text):
        cues = _JAPANESE[lens].finditer(text)
    else:
        cues = _ENGLISH[lens].finditer(f" {text}".replace("İ", "I").lower())
    done = 0
    for cue in cues:
        at = cue.start()
        if at < done:
            continue
        low, high = max(0, at - _MAX_CHARS), at + _MAX_CHARS
        start = max(low, text.rfind("\n", low, at) + 1)
        done = high if (line_end := text.find("\n", at, high)) < 0 else line_end
        ends = [end.end() for end in _SENTENCE_END.finditer(text, start, done)]
        own = bisect(ends, at)
        start = ends[own - 1] if own else start
        done = ends[own] if own < len(ends) else done
        # A choice and the reason that follows it read as one.
        following = text[done : ends[own + 1]] if own + 1 < len(ends) else ""
        if lens == "why" and _GIVES_REASON.search(following.lower()):
            done += len(following) if done + len(following) - start <= _MAX_CHARS else 0
        is_whole = (start > low or not low) and (done < high)
        if is_whole and not text.startswith(("#", ">"), start):
            yield _plain(text[start:done])


def _plain(sentence: str) -> str:
    return _MARKUP.sub("", _LINK.sub(r"\1", sentence) if "](" in sentence else sentence).strip()


def _is_quotable(sentence: str) -> bool:
    return (
        _width(sentence) >= _MIN_WIDTH
        and len(sentence) <= _MAX_CHARS
        and not _NOT_A_STATEMENT.search(sentence)
    )
