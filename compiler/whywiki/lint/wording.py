"""Each case's severity, and its message and fix in English and in Japanese."""

from whywiki.lint.finding import Severity

Words = tuple[str, str]

WORDING: dict[str, tuple[Severity, Words, Words]] = {
    "secret": (
        "error",
        ("A secret: {0}", "Revoke it, then delete it. Pages mask it, but the file holds it."),
        (
            "秘密情報: {0}",
            "失効させてから削除してください。ページでは伏せられますが、ファイルには残っています。",
        ),
    ),
    "possible secret": (
        "warning",
        (
            "Perhaps a secret: {0}",
            "If it is real, change it and delete it. If not, "
            "list the file under `lint: ignore: secret:`.",
        ),
        (
            "秘密情報の可能性: {0}",
            "本物なら変更して削除し、違うならファイルを `lint: ignore: secret:` に加えてください。",
        ),
    ),
    "skipped": (
        "error",
        ("Left out of the wiki: {0}", "Mend the file, or move it out of the vault."),
        ("Wiki に入っていません: {0}", "ファイルを直すか、Vault の外に移してください。"),
    ),
    "bad line": (
        "error",
        ("This line is left out: {0}", "Correct the line, or delete it."),
        ("この行は読めません: {0}", "行を直すか、削除してください。"),
    ),
    "link": (
        "warning",
        ("A symbolic link, which is not followed", "Put the file itself in the vault."),
        ("シンボリックリンクはたどりません", "ファイルそのものを Vault に置いてください。"),
    ),
    "bad yaml": (
        "error",
        (
            "The frontmatter is not valid YAML",
            "Write each line as `key: value`. "
            "Quote a value that holds a colon, and close each quote and bracket.",
        ),
        (
            "frontmatter が正しい YAML ではありません",
            "各行を `key: value` の形にし、"
            "`: ` を含む値は引用符で囲み、引用符と括弧を閉じてください。",
        ),
    ),
    "unclosed": (
        "error",
        ("The frontmatter is not closed", "Add a line of `---` after its last key."),
        ("frontmatter が閉じていません", "最後のキーの次の行に `---` を加えてください。"),
    ),
    "bad date": (
        "warning",
        ("The date is not one clear day", "Write it as YYYY-MM-DD."),
        ("日付を一つに決められません", "YYYY-MM-DD の形で書いてください。"),
    ),
    "warning": (
        "warning",
        ("{0}", "Correct the note."),
        ("{0}", "ノートを直してください。"),
    ),
    "same session": (
        "warning",
        (
            "The same session as {0}",
            "They are shown as one record. Keep the fuller file, and delete the other.",
        ),
        (
            "{0} と同じセッションです",
            "一つの記録として表示しています。内容の多いほうを残し、もう一方を削除してください。",
        ),
    ),
    "same text": (
        "warning",
        ("The same text as {0}", "They count as two records. Delete one."),
        ("{0} と同じ本文です", "二つの記録として数えています。一方を削除してください。"),
    ),
    "no such note": (
        "warning",
        (
            "[[{0}]] leads to no note",
            "Correct the name, write the note, or add the name to a note's `aliases`.",
        ),
        (
            "[[{0}]] のノートがありません",
            "名前を直すか、ノートを作るか、既存のノートの `aliases` に加えてください。",
        ),
    ),
    "no such heading": (
        "warning",
        ("[[{0}]] leads to no such heading or block", "Correct what follows the #, or delete it."),
        ("[[{0}]] の見出しまたはブロックがありません", "# の後ろを直すか、削除してください。"),
    ),
    "stale entry": (
        "warning",
        ("The entry has no effect: {0}", "Correct it from the decision's page, or delete it."),
        ("この訂正は効いていません: {0}", "決定のページを見て直すか、削除してください。"),
    ),
    "stale topic": (
        "warning",
        ("No record is about the topic {0}", "Correct its spelling under `topics:`, or delete it."),
        ("トピック {0} の記録がありません", "`topics:` の綴りを直すか、削除してください。"),
    ),
    "stale introduction": (
        "warning",
        ("It introduces {0}, which is no topic", "Rename it, or add the name to `topics: pin`."),
        ("{0} というトピックはありません", "名前を直すか、`topics: pin` に加えてください。"),
    ),
    "overdue": (
        "warning",
        (
            "Undecided since {2}: {0}",
            "Test it, then run `whywiki reflect --settles {1} --verdict … --outcome …`.",
        ),
        (
            "{2} から未判定です: {0}",
            "確かめてから `whywiki reflect --settles {1} --verdict … --outcome …` を実行します。",
        ),
    ),
    "memory-undated": (
        "warning",
        ("{0}", "Write its date beside it. If it still holds, `whywiki memory` can stamp it."),
        ("{0}", "日付を書き添えてください。今も正しければ `whywiki memory` で記入できます。"),
    ),
    "perspective-incomplete": (
        "warning",
        ("{0}", "Add each under a heading of its own."),
        ("{0}", "足りない観点を、それぞれ見出しを付けて加えてください。"),
    ),
    "quickref-stale": (
        "warning",
        ("{0}", "Replace it with what `whywiki perspectives NAME` prints."),
        ("{0}", "`whywiki perspectives NAME` の出力に置き換えてください。"),
    ),
    "perspective-unknown": (
        "warning",
        ("{0}", "Correct the name, or add it to a perspective's `aliases`."),
        ("{0}", "名前を直すか、視点の `aliases` に加えてください。"),
    ),
    "unknown session": (
        "info",
        (
            "The kind is unknown",
            "If the agent's log remains, run `whywiki backfill --write`. "
            "Otherwise add under `rules:`, with the kind that fits: - {0}",
        ),
        (
            "種別が不明です",
            "エージェントのログが残っていれば `whywiki backfill --write` を実行します。"
            "なければ、kind を選んで `rules:` に加えてください: - {0}",
        ),
    ),
    "unknown kinds": (
        "info",
        (
            "{1} records are of unknown kind, this one among them",
            "`whywiki lint --check unknown-kind --all` lists each with its fix. "
            "To settle {2} of them, add under `rules:`, with the kind that fits: - {0}",
        ),
        (
            "この記録を含む {1} 件の種別が不明です",
            "`whywiki lint --check unknown-kind --all` で 1 件ずつの直し方が出ます。"
            "kind を選んで `rules:` に加えると {2} 件が片づきます: - {0}",
        ),
    ),
    "unknown note": (
        "info",
        (
            "The kind is unknown",
            "Set `record_kind` in the note, or add under `rules:`, with the kind that fits: - {0}",
        ),
        (
            "種別が不明です",
            "ノートに `record_kind` を書くか、kind を選んで `rules:` に加えてください: - {0}",
        ),
    ),
    "no reason": (
        "info",
        (
            "No reason was found for decision {1}: {0}",
            "Write the reason beside the choice (`Because …`). "
            "If it is no decision, add `- hide: ID` to decisions.yml.",
        ),
        (
            "決定 {1} の理由が見つかりません: {0}",
            "決定のそばに理由を書いてください（`理由は…`）。"
            "決定でなければ decisions.yml に `- hide: ID` を加えます。",
        ),
    ),
    "no outcome": (
        "info",
        (
            "No outcome was found for decision {1}: {0}",
            "Record what came of it, in a later work log that names its subject.",
        ),
        (
            "決定 {1} の結果が見つかりません: {0}",
            "その件に触れた作業記録に、どうなったかを残してください。",
        ),
    ),
}
