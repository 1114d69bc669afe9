"""A date that lies ahead does not move the day that pages take for today."""

import re

import pytest

from conftest import session
from reflecting import run, write

STRATEGY = {"focus": "Sell guides", "metric": "sales", "target": 10, "better": "higher"}


def note(day):
    return f"---\ndate: {day}\n---\n# Plan\nPaint the shed."


def home_month(wiki):
    wiki.run("build")
    [month] = re.findall(r'timeline/(\d{4}-\d\d)/"', wiki.page(""))
    return month


@pytest.fixture
def stalled(wiki):
    wiki.configure(strategy=STRATEGY)
    wiki.add("MEMORY.md", "## Lessons\n- 2026-02-01: Pin the versions.\n")
    rows = [run(day, metrics={"sales": 3}) for day in ("03-20", "04-25")]
    return [*rows, run("04-25", "Ads pay.", next_action="Call the bank.")]


@pytest.mark.parametrize("size", [0, 25])
@pytest.mark.parametrize("days", [["2062-04-08"], ["2026-05-01"], ["2026-05-20", "2062-01-01"]])
def test_a_note_from_the_future_moves_nothing(wiki, stalled, size, days):
    write(wiki, *stalled)
    for day in [*(f"2026-04-{n + 1:02}" for n in range(size)), *days]:
        wiki.add(f"note {day}.md", note(day))
    assert home_month(wiki) == "2026-04"
    assert "Withdraw" in wiki.page("memory/playbook")
    assert "days to 2026-04-25" in wiki.page("memory/strategy")
    assert "Undecided too long" not in wiki.page("memory/ledger")


def test_a_mistyped_year_in_a_session_or_a_reflection_moves_nothing(wiki, stalled):
    write(wiki, *stalled, {"ts": "2062-04-20T09:00:00Z", "next_action": "Sweep."})
    wiki.add("chat.md", session("Hello.", "Hi.", date="2027-04-20"))
    assert home_month(wiki) == "2026-04"
    playbook = wiki.page("memory/playbook")
    assert playbook.index("Withdraw") < playbook.index("Call the bank.") < playbook.index("Sweep.")


@pytest.mark.parametrize("last, month", [("2026-05-02", "2026-05"), ("2026-05-28", "2026-04")])
def test_a_conversation_dated_by_hand_counts_if_it_keeps_the_pace(wiki, last, month):
    for day in ("2026-04-20", "2026-04-24", "2026-04-28", last):
        wiki.add(f"chat {day}.md", session(f"Hello on {day}.", "Hi.", date=day))
    assert home_month(wiki) == month


def test_a_plan_does_not_close_what_a_topic_has_open(wiki):
    wiki.configure(topics={"pin": ["Quokka"]})
    write(wiki, run("04-25", "Quokka is faster.", "undecided", title="Try Quokka"))
    wiki.add("Quokka plan.md", note("2026-05-20").replace("Plan", "Quokka plan"))
    wiki.run("build")
    now = wiki.page("topics/quokka").partition('id="now"')[2].partition("</section>")[0]
    assert "Quokka is faster." in now


def test_work_that_goes_on_without_measuring_is_not_measured(wiki, stalled):
    write(wiki, *stalled)
    for day in ("2026-06-01", "2026-06-02", "2026-06-04"):
        wiki.add(f"note {day}.md", note(day))
    assert home_month(wiki) == "2026-06"
    assert "Withdraw" not in wiki.page("memory/playbook")


@pytest.mark.parametrize(
    "days, month",
    [
        (["2026-04-08", "2062-04-09"], "2026-04"),
        (["2026-04-01", "2026-04-08", "2026-05-15"], "2026-04"),
        (["2026-04-27", "2026-04-30", "2026-05-02"], "2026-05"),
        (["2026-01-10", "2026-02-12", "2026-03-09", "2026-04-20"], "2026-04"),
        (["2019-01-10", "2026-04-01", "2026-04-02"], "2026-04"),
    ],
)
def test_a_vault_of_notes_alone(wiki, days, month):
    for day in days:
        wiki.add(f"note {day}.md", note(day))
    assert home_month(wiki) == month
