"""What counts as a decision, and what is quoted for it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conftest import session

OPTIONS = """There are two options.

- **A. Poll the feed.** One request a minute.
- **B. Subscribe to webhooks.** Nothing runs while the shop is idle.

I recommend B."""


def work(*messages, **fields):
    return session(*messages, **{"source": "Claude Code", "session_id": "s1", **fields})


def transcript(*turns):
    """Each turn is a role, a label and a text."""
    numbers, parts = {}, []
    for role, label, text in turns:
        numbers[role] = numbers.get(role, 0) + 1
        details = f" · {label}" if label else ""
        parts.append(f"### {role} {numbers[role]}{details}\n\n{text}\n\n")
    head = "---\ndate: 2026-04-08\nsource: Claude Code\nsession_id: s1\n---\n\n## Transcript\n\n"
    return head + "".join(parts)


def dialog(question, answer, reply="Understood."):
    options = "- **Parquet (Recommended)**: Columns compress well.\n- **CSV**: Any tool opens it."
    return transcript(
        ("User", None, "Add an export."),
        ("Assistant", "Question", f"**{question}**\n\n{options}"),
        ("User", "Answer", f"> {question}\n\n{answer}"),
        ("Assistant", None, reply),
    )


def found(wiki, text, path="note.md"):
    wiki.add(path, text)
    return wiki.rows("decisions")


def test_an_answered_dialog(wiki):
    [decision] = found(wiki, dialog("Which export format?", "Parquet (Recommended)"))
    assert decision["title"] == "Export format: Parquet"
    assert decision["question"] == "Which export format?"
    assert decision["reason"] == ["Columns compress well."]
    assert decision["rejected"] == ["**CSV**: Any tool opens it."]
    assert decision["url"] == f"decisions/{decision['id']}/"
    expected = {"path": "note.md", "session_id": "s1", "date": "2026-04-08", "status": "accepted"}
    assert expected.items() <= decision.items()


def test_the_recommended_option_can_lose(wiki):
    [decision] = found(wiki, dialog("Which export format?", "CSV"))
    assert decision["rejected"] == ["**Parquet (Recommended)**: Columns compress well."]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which export format?", "What would the analysts want?"),
        ("Which export format?", "up to you"),
        ("Does this look good?", "CSV"),
    ],
)
def test_a_dialog_that_settles_nothing(wiki, question, answer):
    assert found(wiki, dialog(question, answer)) == []


PLAN = """# Plan: Queue outgoing mail

## Context

Checkout waits up to nine seconds for the mail server.

## Approach

Write each message to an outbox table and send it from a timer.

## Design decisions

| Decision | Rationale |
|---|---|
| Three retries at most | A fourth never succeeded in the logs |
"""


@pytest.mark.parametrize(
    ("label", "answer", "titles"),
    [
        (
            "Plan approved",
            "(approved)",
            {"Queue outgoing mail", "Queue outgoing mail: Three retries at most"},
        ),
        ("Plan rejected", "(rejected)", set()),
    ],
)
def test_a_plan_counts_once_approved(wiki, label, answer, titles):
    turns = (
        ("User", None, "Speed up checkout."),
        ("Assistant", "Plan", PLAN),
        ("User", label, answer),
    )
    decisions = found(wiki, transcript(*turns))
    assert {decision["title"] for decision in decisions} == titles
    reasons = {reason for decision in decisions for reason in decision["reason"]}
    assert not titles or reasons == {
        "Checkout waits up to nine seconds for the mail server.",
        "A fourth never succeeded in the logs",
    }


@pytest.mark.parametrize(
    "answer", ["B", "b 購読で", "Bで。", "Ｂでお願いします", "okay", "go with option b"]
)
def test_a_short_acceptance(wiki, answer):
    [decision] = found(wiki, session("How should stock levels reach us?", OPTIONS, answer, "Fine."))
    assert (decision["title"], decision["settled_by"]) == ("Subscribe to webhooks", "person")
    assert decision["reason"] == ["Nothing runs while the shop is idle."]
    assert decision["rejected"] == ["**A. Poll the feed.** One request a minute."]


@pytest.mark.parametrize("answer", ["Why B?", "yes, but not yet", "Thanks. What is a webhook?"])
def test_advice_that_is_not_accepted(wiki, answer):
    assert found(wiki, session("How should stock levels reach us?", OPTIONS, answer, "Well.")) == []


def test_a_yes_to_something_else(wiki):
    advice = "I recommend a weekly backup of the catalogue. Anything else?"
    reply = "The poster for the spring fair lists three stalls and a raffle."
    assert found(wiki, session("Any tips?", advice, "yes, draft the poster", reply)) == []


def test_a_push_back_and_what_came_of_it(wiki):
    text = work(
        "Cache the thumbnails.",
        "I added a Redis client in `src/cache.py`.",
        "let's not add Redis for thumbnails, because nobody here can operate it",
        "Good point. I replaced Redis with a thumbnails folder on disk.\n\n"
        "Tests pass with the thumbnails folder on disk.\n\nCommitted as `4be91c7`.",
    )
    [decision] = found(wiki, text)
    assert decision["title"] == "I replaced Redis with a thumbnails folder on disk"
    assert decision["settled_by"] == "person"
    assert decision["reason"] == ["because nobody here can operate it"]
    assert decision["outcome"] == [
        "Tests pass with the thumbnails folder on disk.",
        "Committed as `4be91c7`.",
    ]
    wiki.run("build")
    assert "Committed as 4be91c7." in wiki.page(decision["url"])


def test_an_agents_own_choice_is_marked(wiki):
    reply = "`src/job.py` です。\n\n夜間は回線が細いため、画像の同期は差分方式に切り替えました。"
    [decision] = found(wiki, work("同期が遅い。", reply))
    assert decision["title"] == "画像の同期は差分方式に切り替えました"
    assert (decision["settled_by"], decision["reason"]) == ("agent", ["夜間は回線が細いため"])


@pytest.mark.parametrize(
    ("line", "statuses"),
    [
        ("帳票の出力にはTypstを採用する。", ["accepted"]),
        ("帳票の出力にはTypstを採用しない。", ["rejected"]),
        ("帳票の出力にはTypstを採用しますか？", []),
        ("速ければ、帳票の出力にはTypstを採用する。", []),
        ("彼は「帳票の出力にはTypstを採用する。」と書いていた。", []),
        ("We decided to print invoices with Typst.", ["accepted"]),
        ("We decided against printing invoices with Typst.", ["rejected"]),
        ("Should we use Typst for invoices?", []),
        ("We haven't decided whether invoices need Typst.", []),
        ("> We decided to print invoices with Typst.", []),
        ("```\nDecision: print invoices with Typst\n```", []),
        ("## Decisions\n\n- None\n", []),
        ("## Decisions \n\n- Print invoices with Typst\n", ["accepted"]),
        ("## 決定事項\n\n- 請求書は月末にまとめて送る\n- 督促の文面は未定", ["accepted"]),
    ],
)
def test_a_daily_note(wiki, line, statuses):
    assert [d["status"] for d in found(wiki, line, "2026-05-01.md")] == statuses


@pytest.mark.parametrize(
    "text",
    [
        session("江戸の貨幣は？", "幕府は三貨制度を採用しました。金・銀・銭を併用するためです。"),
        session("Which queue?", "I replaced `lib/cron.py` with a queue because it scales."),
        work("Why is it slow?", "The best fix is an index in `db/schema.sql`, since it scans."),
        work("Fix it.", "Let me check `src/app.py` because the stack trace points there."),
        work("Ship it.", "The upload of `dist/app.zip` was rejected because it is too large."),
        work("Review it.", "The branch moved `src/app.py` to `lib` because of the rename."),
    ],
)
def test_look_alikes(wiki, text):
    assert found(wiki, text) == []


def test_a_summary_and_its_conversation_are_one_decision(wiki):
    text = session("How should stock levels reach us?", OPTIONS, "B", "Fine.")
    summary = "## Decisions\n- Subscribe to webhooks for stock levels.\n\n## Q1"
    [decision] = found(wiki, text.replace("## Q1", summary))
    assert decision["title"] == "Subscribe to webhooks for stock levels"
    assert decision["rejected"] == ["**A. Poll the feed.** One request a minute."]


def test_an_id_survives_a_growing_session(wiki):
    start = ["How should stock levels reach us?", OPTIONS, "B"]
    [before] = found(wiki, work(*start))
    later = ["Decision: subscribe to webhooks for stock levels.", "Thanks.", "You're welcome."]
    [after] = found(wiki, work(*start, *later))
    assert after["id"] == before["id"]
    assert after["title"] == "Subscribe to webhooks for stock levels"


PIECES = [
    *(
        "## Decisions\n",
        "- ",
        "| a | b |\n",
        "**",
        "`src/a.py` ",
        "(",
        "「",
        "\n",
        "\n\n",
        "> ",
        "A. ",
    ),
    *(
        "Decision: ",
        "use the blue cache",
        " because ",
        "を採用します。",
        "ので、",
        "B",
        "okay. ",
        "?",
    ),
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=2, max_size=5)
)
def test_every_quotation_is_verbatim(wiki, messages):
    for text in (work(*messages), "note\n\n" + "\n".join(messages)):
        for decision in found(wiki, text):
            quotations = decision["choice"] + decision["reason"] + decision["rejected"]
            assert decision["title"]
            assert all(quotation and quotation in text for quotation in quotations)


@pytest.mark.parametrize("reply", ["Understood.", "I will set it up in `db/setup.py`."])
@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        ("We decided to use SQLite for the loans, because it needs no server.", "no server"),
        ("Let's go with SQLite for the loans because it needs no server.", "no server"),
        ("通知はメールを採用します。全員が読めるからです。", "全員が読める"),
    ],
)
def test_a_person_who_announces_a_decision(wiki, prompt, reason, reply):
    [decision] = found(wiki, work(prompt, reply))
    assert decision["settled_by"] == "person"
    assert reason in decision["reason"][0]


@pytest.mark.parametrize(
    "reply",
    [
        "Updated `src/app.py`.\n\n- Removed unused imports\n- Renamed `x` to `n`\n\nTests pass.",
        "I'll check the branch in a worktree rather than guess, because `src/app.py` is stale.",
        "`src/app.py` を直しました。まず依存関係を確認するため、テストを実行します。",
    ],
)
def test_routine_work_is_no_decision(wiki, reply):
    assert found(wiki, work("Tidy up.", reply)) == []


@pytest.mark.parametrize(
    ("sentence", "title"),
    [
        ("The cleanest fix is to sort the slips by shelf.", "Sort the slips by shelf"),
        ("**3. Reminders** go out by email", "Reminders go out by email"),
        ("The printer jams, so I’ll send slips by email.", "Send slips by email"),
        (
            "全員に送るのではなく、延滞者だけに通知します。",
            "全員に送るのではなく、延滞者だけに通知します",
        ),
        ("通知はメールにする（全員が読めるので）。", "通知はメールにする（全員が読めるので）"),
        ("`desk/slips.py` — Replaced `print(slip)` with email", "Replaced print(slip) with email"),
        (
            "Send each overdue slip by email on the evening before, and keep a paper copy at the"
            " desk for the members who have no address or telephone number.",
            "Send each overdue slip by email on the evening before",
        ),
        (
            "貸出設定から旧形式の延滞料金の表を削除し、"
            "代わりに会員の種別と延滞した日数の組み合わせごとの料金を返す新しい関数から読み込むようにしました。",
            "貸出設定から旧形式の延滞料金の表を削除",
        ),
        (
            "連休の明けに返却が集中して本館と分館と移動図書館の窓口の端末どうしの更新が何度も衝突しても耐えられるよう、"
            "蔵書の更新はキューで直列に処理します。",
            "蔵書の更新はキューで直列に処理",
        ),
    ],
)
def test_a_title_states_the_choice(wiki, sentence, title):
    wiki.add("note.md", sentence)
    record = wiki.record("note.md")["id"]
    (wiki.root / "decisions.yml").write_text(f'- {{add: {record}, quote: "{sentence}"}}', "utf-8")
    assert [decision["title"] for decision in wiki.rows("decisions")] == [title]


@pytest.mark.parametrize(("source", "count"), [("Claude Code", 1), ("Codex", 0)])
def test_codex_announces_every_step(wiki, source, count):
    reply = (
        "I'll use a queue in `desk/mail.py` for overdue notices rather than a timer,"
        " because it is simpler to retry.\n\nAll notices are fixed."
    )
    assert len(found(wiki, work("Overdue notices get lost.", reply, source=source))) == count


@pytest.mark.parametrize("source", ["Claude Code", "Codex"])
def test_how_an_agent_works_is_no_decision(wiki, source):
    reply = "I used a separate worktree instead of `src/shop`, because that one has local changes."
    assert found(wiki, work("Tidy up.", reply, source=source)) == []


@pytest.mark.parametrize(("subject", "count"), [("the cache layer", 1), ("the merge conflict", 0)])
def test_a_chore_is_no_decision(wiki, subject, count):
    reply = (
        f"I replaced {subject} in `shop/cart.py` with a plain query instead, since it is simpler."
    )
    assert len(found(wiki, work("Go on.", reply))) == count


@pytest.mark.parametrize("choice", ["I went with Bun here.", "Goを採用します。"])
def test_a_short_outright_choice(wiki, choice):
    [decision] = found(wiki, work("Set it up.", f"Created `shop/main`.\n\n{choice}"))
    assert decision["choice"] == [choice]


def test_a_table_of_questions_and_answers(wiki):
    [decision] = found(wiki, "| Decision | Choice |\n|---|---|\n| Loan period | Three weeks |\n")
    assert (decision["title"], decision["reason"]) == ("Loan period: Three weeks", [])
