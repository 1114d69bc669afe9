"""A verdict is good or bad news only where `worry` or the strategy's target proves it."""

import re

import pytest

from reflecting import run, write

SECTIONS = ("worked", "did-not-work", "held", "refuted", "noted")
STRATEGY = {"focus": "Be fast", "metric": "page_ms", "target": 400, "better": "lower"}


def section(page, key):
    return page.partition(f'id="{key}"')[2].partition("</section>")[0]


def places(wiki, *texts):
    """The playbook's section for each text."""
    wiki.run("build")
    page = wiki.page("memory/playbook")
    return [" ".join(key for key in SECTIONS if text in section(page, key)) for text in texts]


def test_wording_proves_no_direction(wiki):
    verdicts = {
        "Revenue from the ads will exceed their cost.": "refuted",
        "The migration might lose data.": "refuted",
        "メール通知なら受け取り率が70%を超える。": "held",
        "移行でデータが消えるリスクがある。": "held",
    }
    rows = [run("04-01", text, v, lesson=f"Know {text}") for text, v in verdicts.items()]
    write(wiki, *rows, run("04-02", status="completed", lesson="Cold calls brought nothing."))
    assert places(wiki, *verdicts, "Cold calls") == [*verdicts.values(), "noted"]
    assert not re.search("Worry (ruled out|confirmed)", wiki.page("memory/ledger"))
    assert 'id="failed"' not in wiki.page("timeline/2026-04")
    brief = wiki.run("brief").stdout
    assert "do not repeat" not in brief
    for text, verdict in verdicts.items():
        assert f"[{verdict.title()}] {text}" in brief
        assert f"Know {text}" in brief and f"Know {text}" in wiki.page("memory/playbook")


@pytest.mark.parametrize(
    "worry, verdict, place, key, result",
    [
        (True, "refuted", "worked", "lessons", "relief"),
        (True, "held", "did-not-work", "refuted", "problem"),
        (False, "held", "worked", "lessons", "held"),
        (False, "refuted", "did-not-work", "refuted", "refuted"),
    ],
)
def test_worry_proves_it_for_the_entry_that_settles(wiki, worry, verdict, place, key, result):
    first = run("04-01", "The queue grows.", task_id="T1", worry=worry)
    write(wiki, first, run("04-02", None, verdict, settles="T1"))
    assert places(wiki, "The queue grows.") == [place]
    assert [line["result"] for line in wiki.rows("brief")[0][key]] == [result]


def test_the_target_proves_it_only_for_a_hypothesis_about_the_target(wiki):
    wiki.configure(strategy=STRATEGY)
    cases = [
        ("Small covers bring it under 400 ms.", "held", 380, "worked"),
        ("A cache brings it under 400 ms.", "refuted", 900, "did-not-work"),
        ("Fonts push it over 400 ms.", "held", 900, "held"),
        ("An index brings it under 800 ms.", "held", 700, "held"),
        ("The import loses rows.", "held", 300, "held"),
        ("The export loses rows.", "refuted", 900, "refuted"),
    ]
    write(wiki, *(run("04-01", text, v, metrics={"page_ms": ms}) for text, v, ms, _ in cases))
    assert places(wiki, *(case[0] for case in cases)) == [case[3] for case in cases]


@pytest.mark.parametrize(
    "field, more", [("hypothesis", {"verdict": "refuted"}), ("title", {"status": "failed"})]
)
def test_a_shared_lesson_does_not_merge_two_trials(wiki, field, more):
    tried = ("Caching speeds up checkout.", "Banners attract subscribers.")
    write(wiki, *(run("04-01", lesson="Measure first.", **{field: t}, **more) for t in tried))
    for number, text in enumerate(tried, 1):
        [line] = wiki.rows("brief", text)[0]["refuted"]
        assert text in line["text"] and "Measure first." in line["text"]
        assert (line["source"], line["count"]) == (f"reflections.jsonl:{number}", 1)
    assert all(places(wiki, *tried)) and "2 times" not in wiki.page("memory/playbook")


def test_a_repeated_lesson_cites_the_run_that_bears_on_the_task(wiki):
    titles = ("Speed up checkout", "Design banners")
    write(wiki, *(run("04-01", title=title, lesson="Measure first.") for title in titles))
    [line] = wiki.rows("brief", "checkout")[0]["lessons"]
    assert (line["source"], line["count"]) == ("reflections.jsonl:1", 2)


def test_claims_that_differ_by_a_sign_or_a_word_stay_apart(wiki):
    claims = ("Sales > 30.", "Sales < 30.", "Port it to C#.", "Port it to C.")
    lessons = ("Retry failed card charges.", "Hardly retry failed card charges.")
    rows = [run("04-01", claim, "held") for claim in claims]
    write(wiki, *rows, *(run("04-02", lesson=lesson) for lesson in lessons))
    assert [line["count"] for line in wiki.rows("brief")[0]["lessons"]] == [1] * 6


def test_one_entry_that_settles_two_hypotheses_brings_both(wiki):
    rows = run("04-01", "Ads pay.", task_id="A"), run("04-01", "Mail pays.", task_id="B")
    write(wiki, *rows, run("04-02", None, "refuted", settles=["A", "B"]))
    assert places(wiki, "Ads pay.", "Mail pays.") == ["refuted", "refuted"]


def test_priorities_survive_time_away(wiki):
    write(wiki, run("01-05", next_action="Renew the domain."), run("04-01", title="Back again"))
    wiki.run("build")
    assert "Renew the domain." in section(wiki.page("memory/playbook"), "priorities")
