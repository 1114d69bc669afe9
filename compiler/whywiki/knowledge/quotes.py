"""The sentences of one record that are worth quoting on a compiled page."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from msgspec import Struct

from whywiki.knowledge.cues import REASON, Aspect, judge, scanner
from whywiki.knowledge.links import unlinked
from whywiki.model import SPOKEN, Record, Turn
from whywiki.vault.code import blank_fences

_PER_ASPECT = 5
_MIN_WIDTH, _MAX_CHARS = 28, 260
_CONTEXT_CHARS = 160

_KANA = re.compile("[ぁ-ん]")
_SENTENCE_END = re.compile(
    r"[。！？][」）]?|(?<!\b\d)(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?](?:\*\*)?(?= |$)"
)
_MARKUP = re.compile(
    r"^[\s>#]*(?:(?:[-*+•]|\d+[.)]) +)?(?:\[[ x]\] )?|\*\*|`|!?\[\[(?:[^\]|]*\|)?|\]\]"
)
# Questions, introductions, narration, apologies, table rows and code.
_NOT_A_STATEMENT = re.compile(
    r"[?？:：、,{;]$|か。$|ください。?$|以下の|次の(?:とおり|通り|よう)|\| .* \|"
    r"|^(?:[|{<$]|let me|let's see|now let|now i|i need|承知|了解|申し訳|すみません)"
    r"|\bi['’](?:ll |m \w+ing)",
    re.I,
)


# It leans on the sentence before it, is a line of a change list, or reports a chore.
_WEAK = re.compile(
    r"^(?:(?:but|it|this|that|these|they|or|and|so|also|because|then)\b|[\w.-]*[/.]\w"
    r"|ただし?|そして|しかし|また|なお|まさに|[こそ][れの]|ご指摘)"
    r"|typecheck|lint|checks? passed|passed[ .]*$|(?:コミット|確認|記録|更新)(?:しました|完了)",
    re.I,
)
_TASK = re.compile(r"^[-*] \[ \] (.+)", re.M)
_NEXT_STEPS = re.compile(
    r"^(?:#+ |\*\*)(?:next (?:actions|steps)|open questions|残課題|未解決|今後の課題).*\n+"
    r"((?:(?:[-*]|\d+\.) .+\n?)+)",
    re.M | re.I,
)


class Quote(Struct, array_like=True, frozen=True, gc=False):
    aspect: Aspect
    text: str  # as written, less its Markdown marks
    anchor: str
    score: float
    moment: str | None  # as in `timeline.py`
    context: str  # how the prompt that led to it begins


def quotes_of(
    record: Record, aspects: Collection[Aspect], moment_of: Callable[[Turn], str | None]
) -> list[Quote]:
    """The best first. With no cue at all, how the record's answer opens or its work ends."""
    turns = _settled_turns(record)
    quotes: dict[str, Quote] = {}
    prompt = ""

    def add(aspect: Aspect, sentence: str, score: float, turn: Turn) -> None:
        if aspect in aspects and sentence not in quotes and _is_quotable(sentence):
            score *= 0.7 if _width(sentence) < 2 * _MIN_WIDTH else 1  # it says little
            score *= 0.5 if _WEAK.search(sentence) else 1
            quotes[sentence] = Quote(aspect, sentence, turn.anchor, score, moment_of(turn), prompt)

    for place, turn in enumerate(turns, 1):
        prompt = turn.text[:_CONTEXT_CHARS] if turn.role == "user" else prompt
        # What was open in the middle of a session may have been settled by its end.
        is_last_word = place == len(turns) or turn.role == "note"
        for sentence in _left_to_do(turn) if is_last_word else ():
            add("open", sentence, 5, turn)
        for sentence in _cued_sentences(turn, aspects):
            aspect, weight = judge(sentence, aspects)
            is_heard = turn.role != "user" or aspect == "why"
            if weight and is_heard and (aspect != "open" or is_last_word):
                add(aspect, sentence, weight + place / len(turns), turn)  # later is more settled
    if not quotes:
        answers = [turn for turn in turns if turn.role != "user"]
        aspect, answers = ("why", answers) if "why" in aspects else ("outcome", answers[::-1])
        for turn in answers[:3]:
            for line in blank_fences(turn.text[:1500]).split("\n"):
                if not quotes and (end := _SENTENCE_END.search(line)):
                    add(aspect, _plain(line[: end.end()]), 0, turn)
    kept: Counter[Aspect] = Counter()
    best = []
    for quote in sorted(quotes.values(), key=lambda quote: -quote.score):
        kept[quote.aspect] += 1
        best += [quote] if kept[quote.aspect] <= _PER_ASPECT else []
    return best


def _settled_turns(record: Record) -> list[Turn]:
    """Leave out the running commentary between an assistant's tool calls, and plans."""
    return [
        turn
        for turn, following in pairwise([*record.turns, None])
        if turn and turn.role in SPOKEN and not turn.label
        if not (turn.role == "assistant" and following and following.role == "tool")
    ]


def _left_to_do(turn: Turn) -> Iterator[str]:
    if turn.role == "note":
        text = blank_fences(turn.text)
        lists = "".join(_NEXT_STEPS.findall(text)).splitlines()
        yield from map(_plain, _TASK.findall(text) + [line for line in lists if "[x]" not in line])


def _width(sentence: str) -> int:
    """Japanese says in one character what English says in two or three."""
    return len(sentence) if sentence.isascii() else len(sentence.encode()) * 3 // 4


def _cued_sentences(turn: Turn, aspects: Collection[Aspect]) -> Iterator[str]:
    text = blank_fences(turn.text)
    is_japanese = bool(_KANA.search(text))
    # The leading space lets a cue open the text, and İ would be longer in lower case.
    scanned = text if is_japanese else f" {text}".replace("İ", "I").lower()
    cues = scanner(tuple(aspects), is_japanese).finditer(scanned)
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
        if "why" in aspects and following and REASON.pattern.search(following.lower()):
            done += len(following) if done + len(following) - start <= _MAX_CHARS else 0
        is_whole = (start > low or not low) and (done < high)
        if is_whole and not text.startswith(("#", ">"), start):
            yield _plain(text[start:done])


def _plain(sentence: str) -> str:
    return _MARKUP.sub("", unlinked(sentence)).strip()


def _is_quotable(sentence: str) -> bool:
    return (
        _width(sentence) >= _MIN_WIDTH
        and len(sentence) <= _MAX_CHARS
        and not _NOT_A_STATEMENT.search(sentence)
    )
