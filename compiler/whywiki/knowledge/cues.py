"""The wording that marks a reason, a result, a failure, a lesson or a loose end."""

import re
from collections.abc import Collection
from functools import cache
from typing import Literal

Aspect = Literal["why", "outcome", "failure", "lesson", "open"]


class Cue:
    """Wordings are patterns, separated by commas. English ones are in lower case."""

    def __init__(self, aspect: Aspect, weight: int, japanese: str, english: str) -> None:
        self.aspect, self.weight = aspect, weight
        self.japanese, self.english = japanese.replace(",", "|"), english.replace(",", "|")
        self.pattern = re.compile(rf"{self.japanese}|\b(?:{self.english})(?![a-z])")


REASON = Cue(
    "why",
    3,
    "理由は,理由[:：],なぜなら,からです,からだ,ためです,ため。,ので[、。],決め手",
    "because,so that,the reason,to avoid,trade-?off,instead of,rather than",
)
CUES = [
    Cue(
        "why",
        4,
        "採用しま,採用した,採用する。,不採用,見送り,撤回,に決め,に決定,決定[:：],結論[:：は],"
        "ことにし,にしよう,で行こう,でいこう,方針[:：],方針にし,と判断し",
        "we decided,i decided,decided:,decision:,we chose,i chose,go with,going with,we rejected,"
        "settled on,opted,let's use,we'll use",
    ),
    REASON,
    Cue("why", 2, "おすすめ,お勧め,推奨し,勧め", "i recommend,i suggest,i'd use"),
    Cue(
        "outcome",
        4,
        "完了しま,完了です,実装しました,修正しました,解消しま,成功しま,通りました,通過しま,"
        "減りました,増えました,になりました,マージしました,公開しました,リリースしました",
        "implemented,fixed,merged,shipped,deployed,published,released,completed,passed,tests pass,"
        r"fell,dropped,is done,now \w+s",
    ),
    Cue("outcome", 2, "しました,できました", "added,removed,updated,created,pushed,committed,took"),
    Cue(
        "failure",
        7,
        "失敗しました,失敗していま,失敗した。,できませんでした,通りませんでした,動きませんでした",
        "failed,is failing,are failing,still fails,broke,did not work,didn't work,could not be",
    ),
    Cue(
        "lesson",
        8,
        "教訓,学び[:：は],原因は,原因でした,が判明,と判明",
        "root cause,the cause,lesson,turned out,takeaway,we learned,the problem was,the issue was",
    ),
    Cue(
        "open",
        8,
        "未解決,未定です,未対応,未確認,保留に,保留で,残課題,要検討,残っています,まだです",
        "open question,still open,unresolved,not yet,remains to,still needs?,left to do",
    ),
]
# A sentence with this wording is none of that aspect, whatever its cues.
_NEVER: dict[Aspect, re.Pattern[str]] = {
    "why": re.compile("fail|error|flaky|失敗|エラー"),  # a diagnosis
    "outcome": re.compile(r"\b(?:if|once|until|should|would|will|must|not|never)\b|n['’]t\b"),
    "failure": re.compile(
        r"\b(?:0|no|zero|if|when|never) |fixed|now pass|(?:the|a) failed|修正しま"
    ),
    "lesson": re.compile(r"\b(?:if|find|whether)\b"),
    "open": re.compile(r"\b(?:no|0) |ありません|なし"),
}


@cache
def scanner(aspects: tuple[Aspect, ...], is_japanese: bool) -> re.Pattern[str]:
    """Each language has its own, since `re` is fast only when it knows the first character."""
    cues = [cue for cue in CUES if cue.aspect in aspects]
    if is_japanese:
        return re.compile("|".join(cue.japanese for cue in cues))
    return re.compile(rf"[ \n*](?:{'|'.join(cue.english for cue in cues)})(?![a-z])")


def judge(sentence: str, aspects: Collection[Aspect]) -> tuple[Aspect, int]:
    """The aspect whose cues weigh most, and their weight."""
    lowered = sentence.lower()
    weights: dict[Aspect, int] = {}
    for cue in CUES:
        if cue.aspect in aspects and cue.pattern.search(lowered):
            weights[cue.aspect] = weights.get(cue.aspect, 0) + cue.weight
    possible = [found for found in weights.items() if not _NEVER[found[0]].search(lowered)]
    return max(possible, key=lambda found: found[1], default=("why", 0))
