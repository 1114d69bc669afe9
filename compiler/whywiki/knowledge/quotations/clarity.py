"""How much a sentence tells a reader who has not seen what came before it."""

import re

from whywiki.text.fitting import width

MAX_CHARS = 260
_MIN_WIDTH, _FULL_WIDTH = 26, 80

# Questions, introductions, narration, apologies, requests, table rows and code.
_NOT_A_STATEMENT_END = re.compile(
    r"(?:[?？:：、,{;…]|\.\.\.|か。|ください。?|しょう。|たいです。)$"
)
_NOT_A_STATEMENT = re.compile(r"以下の|次の(?:とおり|通り|よう)| \| |\bi['’](?:ll |m \w+ing)")
_NOT_A_STATEMENT_START = re.compile(
    r"[|{<$#]|let me|let's see|now let|now i|i need|here['’]s|here is|if you|you're right"
    r"|looks like|sorry|yep|good (?:point|catch)"
    r"|次のステップ|承知|了解|申し訳|すみません|おっしゃる|ご指摘"
)
# It leans on the sentence before it, or is a line of a change list.
_LEANS = re.compile(
    r"(?:but|it|this|that|these|those|they|or|and|so|also|because|then|both|all|same|are|is)\b"
    r"|[\w.@-]*[/.]\w"
    r"|ただし?|そして|しかし|また|なお|まさに|あわせて|併せて|加えて|[こそ][れの]",
    re.A,
)
# What every session ends with, whatever it was about.
_CHORE = re.compile(
    r"typecheck|\blint(?:er)?\b|(?:tests?|checks?|ci|build) (?:\w+ )?(?:pass|green|succe)"
    r"|passe[ds]\W*$|committed|pushed|\bpr (?:#\d+ )?(?:is|at|created|updated)|pr created"
    r"|pre-existing|in.progress|working tree|worktree|verifi(?:ed|cation)|\bmarked .* as|pulled"
    r"|spawned|ワーキングツリー|待[ちっ]|はず|コミット|プッシュ|push|ブランチ|pr ?#|パスし"
    r"|(?:確認|記録|起動|把握)(?:しました|完了)",
    re.A,
)
_REFERENCE = re.compile(r"(?<![!-~])(?:[!-.0-~]*+/[!-~]{8,}|[0-9a-f]{7,40}\b)")


def leans(sentence: str) -> bool:
    """Whether it needs the sentence before it."""
    return bool(_LEANS.match(sentence[:40].lower()))


def clarity(sentence: str) -> float:
    """From 0, for what is never quoted, to 1."""
    if len(sentence) > MAX_CHARS or width(sentence) < _MIN_WIDTH:
        return 0
    text = sentence.lower()
    if (
        _NOT_A_STATEMENT_END.search(text[-6:])
        or _NOT_A_STATEMENT_START.match(text)
        or _NOT_A_STATEMENT.search(text)
    ):
        return 0
    said = width(_REFERENCE.sub("", text))  # paths, addresses and hashes say nothing
    clear = min(1, 0.2 + 0.8 * said / _FULL_WIDTH) * (0.5 + 0.5 * said / width(text))
    return clear * (0.55 if leans(text) else 1) * (0.45 if _CHORE.search(text) else 1)
