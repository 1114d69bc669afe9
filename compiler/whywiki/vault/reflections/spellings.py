"""The other names that agents give to a reflection's fields and values."""

import re
import unicodedata
from functools import lru_cache

from whywiki.vault.reflections.model import Verdict

_FIELDS = {
    "ts": "timestamp time datetime date created_at created at 日時 時刻 日付",
    "task_id": "id run_id tick タスクID",
    "title": "task task_title name summary タイトル タスク 件名",
    "status": "state 状態 ステータス",
    "hypothesis": "assumption expectation expected 仮説",
    "outcome": "result results observation observed what_happened actual 結果",
    "hypothesis_verdict": "verdict hypothesis_result hypothesis_status 判定 仮説判定",
    "root_cause": "cause reason why 原因 根本原因",
    "lesson": "lessons lesson_learned lessons_learned learning learnings learned takeaway insight "
    "教訓 学び",
    "next_action": "next next_actions next_step next_steps 次のアクション 次の行動 次の一手",
    "cost_usd": "cost total_cost_usd usd 費用 コスト",
    "metrics": "metric measurements 指標 計測",
    "settles": "settle resolves",
    "worry": "",
    "project": "projects プロジェクト",
    "author": "authors",
    "tags": "tag タグ",
    "private": "非公開",
    "publish": "",
    "reflection_id": "",
}
VERDICT_WORDS: dict[Verdict, list[str]] = {
    "held": "held holds confirmed supported validated verified proven correct true yes "
    "支持 成立 的中 確認 確認済み 正しい 当たり 当たった 立証".split(),
    "refuted": "refuted rejected disproved disproven falsified invalidated contradicted "
    "not_supported not_held did_not_hold incorrect wrong false no "
    "不支持 外れた 反証 棄却 否定 不成立 外れ はずれ 誤り".split(),
    "undecided": "undecided inconclusive unknown unclear pending untested unverified unconfirmed "
    "undetermined indeterminate open partial partially_confirmed partially_supported mixed "
    "not_confirmed unverifiable too_early insufficient_data 判定保留 一部支持 "
    "判定不能 未判定 不明 保留 未検証 未確認 未確定".split(),
}
NO_VERDICT = {"", "none", "na", "n/a", "null", "notapplicable", "なし", "該当なし"}
_PROGRESS = {
    "done": "completed complete done success succeeded successful ok finished passed pass resolved "
    "fixed shipped merged deployed closed 完了 成功 済 済み 達成 解決 終了",
    "failed": "failed failure fail error errored aborted abandoned timeout timedout crashed "
    "reverted rolledback unsuccessful killed gaveup ng 失敗 中止 断念 エラー 未達",
}
FIELDS = tuple(_FIELDS)


@lru_cache(4096)
def squeezed(word: str) -> str:
    """Fold a name, so that `nextAction`, `Next action` and `next-action` are equal."""
    return re.sub(r"[\s_.。-]", "", unicodedata.normalize("NFKC", word).casefold())


_RANKS = {
    squeezed(spelling): (rank, field)
    for field, others in _FIELDS.items()
    for rank, spelling in enumerate([field, *others.split()])
}
_VERDICTS = {squeezed(word): verdict for verdict, words in VERDICT_WORDS.items() for word in words}


@lru_cache(256)  # the lines of one file have few sets of keys
def fields_of(keys: tuple[str, ...]) -> dict[str, str]:
    """Map each field to the key that stands for it. Of two spellings, the usual one wins."""
    known = sorted((_RANKS[squeezed(key)], key) for key in keys if squeezed(key) in _RANKS)
    return {field: key for (_, field), key in reversed(known)}


@lru_cache(256)
def verdict_of(word: str) -> Verdict | None:
    return _VERDICTS.get(_bare(word))


@lru_cache(256)
def progress_of(status: str) -> str | None:
    """Return `done`, `failed`, or None for another status such as `blocked`."""
    return next((key for key, words in _PROGRESS.items() if _bare(status) in words.split()), None)


def _bare(word: str) -> str:
    """Less a remark, as in `refuted (twice)`, a tick or cross, and the ending of 支持された."""
    first = squeezed(re.split(r"[(（:：,、;—]| - ", word[:100])[0])
    return re.sub(r"[✅❌✓✗]|(?:され|し)(?:まし)?た$", "", first)
