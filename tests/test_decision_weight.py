"""What a decision is weighed by: the signs in its words, its weight, and the rank of a doubt."""

import pytest

from test_fixtures import cases, gist_in
from whywiki.text.sentences import cues_in

AGENTS_OWN = """User: Speed up the import.
Edit: import.py
Assistant: I went with batches of a thousand rows because single inserts lock the table.
"""
ASKED_FOR = """User: Show the order history.
Assistant: The history is a single long page.
User: Let's use numbered pages for the order history instead of scrolling, because it is long.
Edit: history.py
Assistant: I switched the order history to numbered pages.
"""


@pytest.mark.parametrize(("text", "sign"), cases("signs"))
def test_each_line_holds_its_sign(text, sign):
    assert [line for line in text.splitlines() if sign not in cues_in(line)] == []


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        (AGENTS_OWN, "minor"),
        (ASKED_FOR, "major"),
        ("User: A社は辞退してB社に行くことにした\nAssistant: おめでとうございます。", "major"),
    ],
)
def test_weight(tmp_path, text, weight):
    [finding] = gist_in(text, tmp_path).findings
    assert (finding.weight, finding.is_doubtful) == (weight, False)


@pytest.mark.parametrize(
    "reply",
    [
        "I kept the catalogue as above because nothing depends on its order.",
        "Decision: acceptable",
        "呼び出し元で入力を検証しているので、上記の検査は削除しました。",
    ],
)
def test_a_choice_with_no_title_of_its_own_waits_for_review(tmp_path, reply):
    text = f"User: Go on.\nEdit: shop.py\nAssistant: {reply}"
    assert [finding.is_doubtful for finding in gist_in(text, tmp_path).findings] == [True]


def test_a_choice_that_the_person_came_back_to_waits_for_review(tmp_path):
    text = """User: Speed up the import.
Edit: import.py
Assistant: I switched the import to nightly batches because single inserts lock the table.
User: But nightly batches leave the stock wrong all day.
Edit: import.py
Assistant: Done.
"""
    assert [finding.is_doubtful for finding in gist_in(text, tmp_path).findings] == [True]
    before = text.partition("User: But")[0]
    assert [finding.is_doubtful for finding in gist_in(before, tmp_path).findings] == [False]


@pytest.mark.parametrize(
    ("description", "weight"),
    [("Blue buttons.", "minor"), ("Always blue rather than red, because red means loss.", "major")],
)
def test_a_ticked_answer_is_major_only_if_it_is_argued_for(tmp_path, description, weight):
    text = f"""User: Build the shop.
Assistant (Question): **Which colour?**

- **Blue**: {description}
- **Red**: Red buttons.
User (Answer): > Which colour?

Blue
"""
    assert [finding.weight for finding in gist_in(text, tmp_path).findings] == [weight]
