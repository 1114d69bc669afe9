"""The words of the interface, in English and Japanese."""

from functools import cache

from whywiki.site.decision_labels import DECISION_LABELS
from whywiki.site.learning_labels import LEARNING_LABELS
from whywiki.site.memory_labels import MEMORY_LABELS
from whywiki.site.prose_labels import PROSE_LABELS

_LABELS = {
    **LEARNING_LABELS,
    **DECISION_LABELS,
    **MEMORY_LABELS,
    **PROSE_LABELS,
    "lint": ("Health check", "健全性チェック"),
    "diagram": ("Mermaid diagram", "Mermaid の図"),
    "picture": ("Picture", "画像"),
    "query_not_run": ("a query, not run here", "クエリ（ここでは実行されません）"),
    "taken_back": ("Taken back", "取り消し済み"),
    "taken_back_note": (
        "A rewind or an edit took these turns back. The session went on without them.",
        "巻き戻しや編集で取り消された発言です。セッションはこれらを除いて続きました。",
    ),
    "home": ("Home", "ホーム"),
    "topics": ("Topics", "トピック"),
    "timeline": ("Timeline", "タイムライン"),
    "records": ("Records", "記録"),
    "search": ("Search", "検索"),
    "why": ("Why", "なぜそう決めたか"),
    "outcome": ("What came of it", "どうなったか"),
    "lately_decided": ("Recent decisions", "最近の決定"),
    "lately_why": ("Lately: why", "最近の判断と理由"),
    "lately_outcome": ("Lately: what came of it", "最近の結果"),
    "start": ("Start here", "ここから読む"),
    "now": ("Where things stand", "いまの状況"),
    "now:decided": ("Decided", "決定"),
    "now:why": ("Why", "理由"),
    "now:outcome": ("Result", "結果"),
    "now:failure": ("Failed", "失敗"),
    "now:open": ("Open", "未解決"),
    "decision_page": ("The decision’s page", "決定のページ"),
    "lesson": ("Lessons", "教訓と原因"),
    "open": ("Left open at the time", "その時点で未解決だったこと"),
    "history": ("History", "これまでの動き"),
    "sources": ("Sources", "出典"),
    "narrower": ("Topics within", "含まれるトピック"),
    "part_of": ("Part of {}", "{} の一部"),
    "project": ("Project", "プロジェクト"),
    "projects": ("Projects", "プロジェクト"),
    "decided": ("Decisions", "決定"),
    "finished": ("Finished", "終えたこと"),
    "failed": ("Failed", "失敗したこと"),
    "learned": ("Learned", "わかったこと"),
    "rising": ("Rising topics", "増えたトピック"),
    "within": ("In this period", "この期間の内訳"),
    "tokens": ("{:,} tokens", "{:,} トークン"),
    "month_range": ("{} ({:02}–{:02})", "{}（{}〜{}月）"),
    "latest": ("Latest records", "最新の記録"),
    "related": ("Related topics", "関連するトピック"),
    "largest_topics": ("Main topics", "おもなトピック"),
    "all_topics": ("All topics", "すべてのトピック"),
    "all_records": ("All records", "すべての記録"),
    "by_kind": ("By kind", "種別"),
    "by_source": ("By source", "記録元"),
    "no_source": ("No source", "記録元なし"),
    "undated": ("Undated", "日付なし"),
    "page": ("page {}", "{}ページ"),
    "record_count": ("{:,} records", "記録 {:,}件"),
    "record_count_1": ("1 record", "記録 1件"),
    "topic_count": ("{:,} topics", "トピック {:,}件"),
    "topic_count_1": ("1 topic", "トピック 1件"),
    "span": ("{} to {}", "{}〜{}"),
    "week": ("Week of {}", "{} からの週"),
    "empty": (
        "The vault has no records yet. Put Markdown notes in it, or run: whywiki import",
        "まだ記録がありません。Markdown のノートを置くか、whywiki import を実行してください。",
    ),
    "no_topics": (
        "A topic appears once two records share a tag or a subject in their titles.",
        "2件以上の記録でタグやタイトルの主題が重なると、トピックができます。",
    ),
    "skipped": ("Skipped files", "読み込まなかったファイル"),
    "skipped_note": (
        "Only this local preview shows this list.",
        "この一覧はローカルのプレビューにだけ表示されます。",
    ),
    "backlinks": ("Linked from", "この記録へのリンク"),
    "parent": ("Started from", "元のセッション"),
    "children": ("Sessions it started", "ここから始まったセッション"),
    "details": ("Details", "詳細"),
    "needs_script": ("Search needs JavaScript.", "検索には JavaScript が必要です。"),
    "search_hint": ("Keywords or a question", "キーワードまたは質問"),
    "search_help": (
        'Type keywords, a "phrase" or a whole question. Narrow with -word or kind:dialogue.',
        'キーワード、"フレーズ"、質問文で探せます。-除外語 や kind:dialogue で絞り込めます。',
    ),
    "no_results": (
        "Nothing found. Try fewer or shorter words, or ask a whole question.",
        "見つかりません。語を減らすか短くする、または質問文で探してみてください。",
    ),
    "no_results_narrowed": (
        "Nothing found. Try the All lens, fewer filters or fewer words.",
        "見つかりません。「すべて」に切り替えるか、絞り込みや語を減らしてみてください。",
    ),
    "search_failed": (
        "The search index could not be loaded. Open the wiki through a web server, and try again.",
        "検索インデックスを読み込めません。Web サーバー経由で開いて、もう一度試してください。",
    ),
    "all_results": ("All results ({})", "すべての結果（{}件）"),
    "more": ("Show more", "さらに表示"),
    "lens:all": ("All", "すべて"),
    "lens:why": ("Why", "なぜ"),
    "lens:outcome": ("Outcome", "結果"),
    "filters": ("Filters and order", "絞り込みと並び順"),
    "any": ("Any", "すべて"),
    "newest": ("Newest first", "新しい順"),
    "relevance": ("Relevance", "関連度順"),
    "filter:kind": ("Kind", "種別"),
    "filter:source": ("Source", "記録元"),
    "filter:author": ("Author", "作成者"),
    "filter:project": ("Project", "プロジェクト"),
    "filter:tag": ("Tag", "タグ"),
    "filter:topic": ("Topic", "トピック"),
    "filter:from": ("From", "開始日"),
    "filter:to": ("To", "終了日"),
    "filter:sort": ("Order", "並び順"),
    "user": ("Prompt", "依頼"),
    "assistant": ("Assistant", "アシスタント"),
    "tool": ("Tool", "ツール"),
    "system": ("Injected text", "自動挿入されたテキスト"),
    "cited_only": (
        "These are the passages that the wiki cites. The rest of this record is not shared.",
        "Wiki が引用している箇所だけを載せています。この記録の残りは共有されていません。",
    ),
    "steps": ("{} tool calls and notices", "ツール呼び出しと通知 {}件"),
    "call_failed": ("failed", "失敗"),
    "check:tests": ("Tests", "テスト"),
    "check:lint": ("Lint", "リント"),
    "check:types": ("Type check", "型検査"),
    "check:build": ("Build", "ビルド"),
    "check_passed": ("{} passed", "{}成功"),
    "check_failed": ("{} failed", "{}失敗"),
    "kind:dialogue": ("Dialogue", "対話"),
    "kind:agent_work": ("Agent work", "エージェント作業"),
    "kind:interactive": ("Interactive", "直接操作"),
    "kind:codex_review": ("Codex review", "Codex レビュー"),
    "kind:chatgpt": ("ChatGPT", "ChatGPT"),
    "kind:mixed": ("Mixed", "対話と作業"),
    "kind:unknown": ("Unknown kind", "種別不明"),
    "rule:frontmatter": ("Kind set in the note’s frontmatter", "種別はノートの frontmatter による"),
    "rule:environment": (
        "Kind set by RECORD_KIND in the environment",
        "種別は環境変数 RECORD_KIND による",
    ),
    "rule:user_rule": ("Kind set by mkdocs.yml ({})", "種別は mkdocs.yml による（{}）"),
    "rule:entry_point": (
        "Kind set by how the session began ({})",
        "種別はセッションの入口による（{}）",
    ),
    "rule:source": ("Kind set by the source", "種別は記録元による（source）"),
    "rule:none": ("No rule could tell the kind (none)", "種別を決める手がかりなし（none）"),
}


class Labels(dict[str, str]):
    def kind(self, kind: str) -> str:
        return self.get(f"kind:{kind}", kind)

    def rule(self, rule: str) -> str:
        explanation = self.get(f"rule:{rule.partition(':')[0]}")
        return explanation.replace("{}", rule) if explanation else rule

    def count(self, key: str, number: int) -> str:
        return self[f"{key}_1"] if number == 1 else self[key].format(number)


@cache
def labels_for(language: str) -> Labels:
    return Labels({key: pair[language == "ja"] for key, pair in _LABELS.items()})
