"""A subject before a title only explains it: it names no decision, and a hide takes it away."""

from test_fixtures import gist_in, note_of

PLAN = """User: Implement the following plan:

# Plan: {title}

## Approach

Keep a ledger of balances for the vouchers instead of one running total.

## Decisions

- No expiry date
- Codes have twelve digits
Edit: shop.py
Assistant: Done.
"""


def test_an_id_does_not_follow_the_subject(tmp_path):
    def item(title):
        findings = gist_in(PLAN.format(title=title), tmp_path).findings
        return next(found for found in findings if found.own_title == "No expiry date")

    first, second = item("Gift cards at checkout"), item("Store credit for returns")
    assert first.title == "Gift cards at checkout: No expiry date"
    assert second.title == "Store credit for returns: No expiry date"
    assert first.id == second.id


def test_items_with_one_subject_do_not_replace_each_other(wiki):
    wiki.add("plan.md", note_of(PLAN.format(title="Switch gift cards from paper to codes")))
    rows = wiki.rows("decisions")
    assert len(rows) == 3
    assert [row for row in rows if row["status"] != "accepted" or row["may_be_replaced_by"]] == []


def test_a_hidden_plan_is_no_longer_the_subject_of_its_items(wiki):
    wiki.add("plan.md", note_of(PLAN.format(title="Sell gift cards at the checkout")))
    [plan] = [row for row in wiki.rows("decisions") if "ledger" in str(row["choice"])]
    (wiki.root / "decisions.yml").write_text(f"- hide: {plan['id']}", encoding="utf-8")
    titles = {row["title"] for row in wiki.rows("decisions")}
    assert titles == {"No expiry date", "Codes have twelve digits"}


def test_the_items_of_a_dropped_plan_are_in_doubt(wiki):
    dropped = "User: Let's drop the gift cards, because nobody buys them.\nAssistant: Understood.\n"
    wiki.add("plan.md", note_of(PLAN.format(title="Sell gift cards at the checkout") + dropped))
    rows = {row["title"].rpartition(": ")[2]: row for row in wiki.rows("decisions")}
    assert rows["No expiry date"]["may_be_replaced_by"] == [rows["Drop the gift cards"]["id"]]


def test_a_hidden_commit_is_no_longer_named_after_a_title(wiki):
    session = """User: Go on.
Assistant (Question): **What is the time limit?**

- **Ten minutes**
- **One hour**
User (Answer): > What is the time limit?

Ten minutes
Edit: basket.py
Commit: Replace overselling with stock reservations
Assistant: We decided to replace overselling with stock reservations.
"""
    wiki.add("session.md", note_of(session))
    rows = {row["title"]: row for row in wiki.rows("decisions")}
    work = "Replace overselling with stock reservations"
    assert set(rows) == {work, f"The time limit: Ten minutes [{work}]"}
    (wiki.root / "decisions.yml").write_text(f"- hide: {rows[work]['id']}", encoding="utf-8")
    assert [row["title"] for row in wiki.rows("decisions")] == ["The time limit: Ten minutes"]
