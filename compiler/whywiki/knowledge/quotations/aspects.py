"""The wording that marks a reason, a result, a failure, a lesson or a loose end."""

import re
from collections.abc import Collection
from functools import cache
from typing import Literal

Aspect = Literal["why", "outcome", "failure", "lesson", "open"]

_KANA = re.compile("[ぁ-ん]")


class Cue:
    """Wordings are patterns, separated by commas. English ones are in lower case."""

    def __init__(self, aspect: Aspect, weight: int, japanese: str, english: str) -> None:
        self.aspect, self.weight = aspect, weight
        self.japanese, self.english = japanese.replace(",", "|"), english.replace(",", "|")


CUES = [
    Cue(
        "why",
        4,
        "採用しま,採用した,採用する。,不採用,見送り,撤回,に決め,に決定,決定[:：],結論[:：は],"
        "ことにし,にしよう,で行こう,でいこう,方針[:：],方針にし,と判断し",
        "we decided,i decided,decided:,decision:,we chose,i chose,go with,going with,we rejected,"
        "settled on,opted,let's use,we'll use",
    ),
    Cue(
        "why",
        3,
        "理由は,理由[:：],なぜなら,からです,からだ,ためです,ため。,ので[、。],決め手",
        "because,so that,the reason,to avoid,trade-?off,instead of,rather than",
    ),
    Cue("why", 2, "おすすめ,お勧め,推奨し,勧め", "i recommend,i suggest,i'd use"),
    Cue(
        "outcome",
        4,
        "完了しま,完了です,実装しました,修正しました,解消しま,成功しま,通りました,通過しま,"
        "減りました,増えました,になりました,マージしました,公開しました,リリースしました",
        "implemented,fixed,merged,shipped,deployed,published,released,completed,passed,tests pass,"
        r"fell,dropped,is done,now \w+s",
    ),
    Cue(
        "failure",
        7,
        "失敗しました,失敗していま,失敗した。,できませんでした,通りませんでした,動きませんでした",
        "failed,is failing,are failing,still fails,broke,did not work,didn't work,could not be",
    ),
    Cue(
        "lesson",
        8,
        "教訓,学び[:：は],原因は,原因でした",
        "root cause,the cause,lesson,takeaway,we learned,the problem was,the issue was,key insight",
    ),
    Cue("lesson", 5, "が判明,と判明,がわかりました,が分かりました", "turned out,the bug was"),
    Cue(
        "open",
        8,
        "未解決,未定です,未対応,未確認,保留に,保留で,残課題,要検討,残っています,まだです",
        "open question,still open,unresolved,not yet,remains to,still needs?,left to do",
    ),
]
_CHANGED = (
    "implemented|fixed|added|removed|replaced|created|updated|changed|moved|renamed|made|split"
    "|switched|rewrote|migrated|deleted|refactored|upgraded|deployed|published|released|enabled"
)
_CHANGED_JA = "実装|修正|追加|追記|作成|削除|変更|対応|反映|移行|移動|更新|統一|分離|導入|公開|改訂"
# How an answer opens when it reports work, as against a plan or an explanation.
DONE = re.compile(
    rf"(?:^|[.!] |\n)\W{{0,4}}(?:i(?:['’]ve| have)? )?(?:done|all (?:good|set|done)|{_CHANGED})\b"
    r"|\b(?:is|are) (?:now )?(?:done|complete)|what (?:i did|was done|changed)|summary of"
    rf"|完了(?![をす後条通報]|し[^ま]|\w*待)|終わりました|(?:{_CHANGED_JA})しました"
)
# What in such a report says what is different now.
CHANGE = re.compile(
    rf"\b(?:{_CHANGED}|now|complete|fix|rename)\b"
    rf"|(?:{_CHANGED_JA})(?:し[^まてな]|しました|して[^いく]|[。（])|に(?:なり|し)ました|結果[:：]"
)
# A sentence with this wording is none of that aspect, whatever its cues.
_NEVER: dict[Aspect, re.Pattern[str]] = {
    "why": re.compile("fail|error|flaky|失敗|エラー|必要が|可能性|はず"),  # a diagnosis
    "outcome": re.compile(r"\b(?:if|once|until|should|would|will|must|not|never)\b|n['’]t\b"),
    "failure": re.compile(
        r"\b(?:0|no|zero|if|when|never) |fixed|now pass|(?:the|a) failed|修正しま"
    ),
    "lesson": re.compile(r"\b(?:if|find|whether|will|same)\b"),
    "open": re.compile(r"\b(?:no|0) |ありません|なし|コミット|commit|push"),
}


class Scanner:
    """Each language has its own, since `re` is fast only when it knows the first character."""

    def __init__(self, aspects: Collection[Aspect], is_japanese: bool) -> None:
        self._is_japanese = is_japanese
        wordings = {
            c: c.japanese if is_japanese else c.english for c in CUES if c.aspect in aspects
        }
        self._cues = [(re.compile(wording), cue) for cue, wording in wordings.items()]
        either = "|".join(wordings.values())
        self._any = re.compile(f"({either})" if is_japanese else rf"[ \n*]({either})(?![a-z])")

    def places(self, text: str) -> list[int]:
        return [found.start() for found in self._any.finditer(self._scanned(text))]

    def judge(self, sentence: str) -> tuple[Aspect, int]:
        """The aspect whose cues weigh most, and their weight."""
        found, lowered = self._any.findall(self._scanned(sentence)), sentence.lower()
        weights: dict[Aspect, int] = {}
        for pattern, cue in self._cues:
            if any(map(pattern.fullmatch, found)) and not _NEVER[cue.aspect].search(lowered):
                weights[cue.aspect] = weights.get(cue.aspect, 0) + cue.weight
        return max(weights.items(), key=lambda pair: pair[1], default=("why", 0))

    def _scanned(self, text: str) -> str:
        # The leading space lets a cue open the text, and İ would be longer in lower case.
        return text if self._is_japanese else f" {text}".replace("İ", "I").lower()


_scanner = cache(Scanner)


def scanner_for(aspects: Collection[Aspect], text: str) -> Scanner:
    return _scanner(tuple(aspects), not text.isascii() and bool(_KANA.search(text, 0, 2000)))
