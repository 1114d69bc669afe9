"""How each language carries a matter on, changes the subject, and speaks of routine."""

import re

# A prompt that opens this way leans on what was just said.
CARRIES_ON = re.compile(
    r"\W*(?:(?:yes|yeah|yep|no|nope|ok(?:ay)?|sure|right|but|and|so|then|wait|hmm+|actually|still"
    r"|instead|it|it's|its|that|that's|this|these|those|they|them|same|why|go ahead|continue"
    r"|proceed|i mean|for example|are you sure|did (?:you|we)|looks good|sounds good|agreed)\b"
    r"|はい|いいえ|いや|うん|でも|けど|じゃあ|では|なら|それ|その|そう|そっち|これ|こっち|まだ|やっぱ"
    r"|なぜ|なんで|つまり|了解|なるほど|続け|進め|お願い|良さそう|よさそう|いいです|\d{1,2}[.)、の])",
    re.I | re.A,
)
CHANGES_SUBJECT = re.compile(
    r"(?:\W*(?:ok(?:ay)?|great|good|thanks?|thank you|perfect|nice|ありがとう\w*|了解\w*)\W+)*\W*"
    r"(?:(?:now|next|moving on|by the way|btw|unrelated|separately|switching to"
    r"|(?:on )?(?:a |an)?(?:other|different|new|separate) "
    r"(?:thing|topic|question|note|task|issue))\b"
    r"|ところで|次[はに、]|つぎ[はに、]|別件|別の(?:話|質問|相談)|話は変わ|それと|そういえば)",
    re.I,
)
# Words of the steps that close any piece of work. They name no matter of their own.
ROUTINE = """
    amend branch build check ci commit conflict draft error fail failure finish fix green implement
    lint log merge open pass pr push rebase request resolve review run test verify
    コミット プッシュ マージ ブランチ テスト エラー レビュー プルリク ビルド
    修正 実装 実行 確認 作成 対応
"""
# A commit that only keeps the books of another one.
ROUTINE_SUBJECT = re.compile(
    r"(?:merge|wip|fixup|squash|bump|release|address(?:es|ed)? .*(?:review|feedback|comment))\b"
    r"|.*\b(?:changelog|changeset|lockfile|typo)s?\b",
    re.I,
)
# What stands before the request itself.
POLITE_OPENING = re.compile(
    r"(?:(?:ok(?:ay)?|great|good|thanks?|now|next|also|so|and|please|pls|let'?s"
    r"|(?:can|could|would|will) (?:you|we)|(?:i|we)(?: would|'d)? (?:want|need|like)(?: you)? to"
    r"|we should|help me(?: to)?)\b[\s,.!:]*|(?:ところで|あと|次に|それと|では|じゃあ)[、, ]*)+",
    re.I,
)
# The headings that every plan or report has, whatever it is about.
STOCK_HEADING = re.compile(
    r"(?:implementation |final |review )?(?:plan|summary|context|overview|changes|results?|goal"
    r"|background|task|instructions?|概要|背景|まとめ|計画|変更(?:点|内容)|結果|目的)\W*$",
    re.I,
)
PLAN_PREFIX = re.compile(r"(?:(?:implementation )?plan|計画|プラン) ?[:：] *", re.I)
