"""The sentences of one record that say why, or what came of it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from whywiki.model import SPOKEN, Record, Turn
from whywiki.vault.code import blank_fences

Lens = Literal["why", "outcome"]

_PER_LENS = 6
_MIN_WIDTH, _MAX_CHARS = 28, 260


class Cue(NamedTuple):
    weight: int
    japanese: str
    english: str


CUES: dict[Lens, list[Cue]] = {
    "why": [
        # a choice
        Cue(
            4,
            "採用し|採用す|不採用|見送|撤回|に決め|に決定|決定[:：]|結論[:：は]|ことにし|にしよう|で行こう|でいこう|方針[はで:：]",
            r"decided|decision:|chose|go(?:ing)? with|rejected|settled on|opted|let's use|we(?:'ll| will) use",
        ),
        # its reason
        Cue(
            3,
            "理由は|理由[:：]|なぜなら|からです|からだ|ためです|ため。|ので[、。]|決め手",
            r"because|so that|the reason|to avoid|trade-?off|instead of|rather than",
        ),
        # advice
        Cue(2, "おすすめ|お勧め|推奨し|勧め", r"i recommend|i suggest|i'd use"),
    ],
    "outcome": [
        # a result
        Cue(
            4,
            "完了し|完了で|実装しました|修正しました|解消し|成功し|失敗し|通りました|通過し|減りました|増えました|なりました|マージしました",
            r"implemented|fixed|merged|shipped|deployed|completed|passe[sd]|tests pass|failed|fell|dropped|is done|now \w+s",
        ),
        # a finding
        Cue(
            3,
            "原因は|教訓|問題は|指摘は|ませんでした",
            r"root cause|the cause|lesson|i found|turned out",
        ),
        # any finished act
        Cue(2, "しました|できました", r"added|removed|updated|created|pushed|committed|took"),
    ],
}
_JAPANESE = {lens: re.compile("|".join(c.japanese for c in cues)) for lens, cues in CUES.items()}
_ENGLISH = {
    lens: re.compile(rf"[ \n*](?:{'|'.join(c.english for c in cues)})(?![a-z])")
    for lens, cues in CUES.items()
}
_WEIGHTS = {
    lens: [(re.compile(rf"{c.japanese}|\b(?:{c.english})(?![a-z])"), c.weight) for c in cues]
    for lens, cues in CUES.items()
}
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
    r"[?？:：、,{;]$|か。$|ください。?$|^(?:let me|let's see|now let|now i|i'll|i need|承知|了解|申し訳|すみません)"
    r"|以下の|次の(?:とおり|通り|よう)|^[|{<$]|\| .* \|",
    re.I,
)


class Quote(Struct, array_like=True, frozen=True):
    lens: Lens
    text: str  # as written, less its Markdown marks
    anchor: str
    score: float


def quotes_of(record: Record, lens: Lens) -> list[Quote]:
    """The best first. With no cue at all, how the record opens or how its work ends."""
    turns = [t for t in record.turns if t.role in SPOKEN and (lens == "why" or t.role != "user")]
    quotes: dict[str, Quote] = {}
    for place, turn in enumerate(turns, 1):
        for sentence in _cued_sentences(turn, lens):
            if sentence not in quotes and _is_quotable(sentence):
                lowered = sentence.lower()
                score = sum(weight for cue, weight in _WEIGHTS[lens] if cue.search(lowered))
                # A session's later words are the more settled.
                quotes[sentence] = Quote(lens, sentence, turn.anchor, score + place / len(turns))
    if quotes:
        return sorted(quotes.values(), key=lambda quote: -quote.score)[:_PER_LENS]
    answers = [turn for turn in turns if turn.role != "user"]
    for turn in (answers if lens == "why" else answers[::-1])[:3]:
        for line in blank_fences(turn.text[:1500]).split("\n"):
            end = _SENTENCE_END.search(line)
            if end and _is_quotable(sentence := _plain(line[: end.end()])):
                return [Quote(lens, sentence, turn.anchor, 0)]
    return []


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
        for end in _SENTENCE_END.finditer(text, start, done):
            if end.end() > at:
                done = end.end()
                break
            start = end.end()
        is_whole = (start > low or not low) and (done < high)
        if is_whole and not text.startswith(("#", ">"), start):
            yield _plain(text[start:done])


def _plain(sentence: str) -> str:
    return _MARKUP.sub("", _LINK.sub(r"\1", sentence) if "](" in sentence else sentence).strip()


def _is_quotable(sentence: str) -> bool:
    width = len(sentence) if sentence.isascii() else 2 * len(sentence)
    return (
        width >= _MIN_WIDTH
        and len(sentence) <= _MAX_CHARS
        and not _NOT_A_STATEMENT.search(sentence)
    )
