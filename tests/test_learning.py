"""The ledger, the playbook and the strategy."""

from datetime import UTC, date

import pytest

from reflecting import compiled, opened, run, write
from whywiki.knowledge.learning.certainty import is_measured
from whywiki.knowledge.learning.playbook import priorities
from whywiki.knowledge.learning.strategy import review
from whywiki.vault.reflections.parse import reflection_of
from whywiki.vault.reflections.spellings import verdict_of

CACHE = "A cache halves the page time."


def flags(ledger):
    return sorted((flag.entry.line, flag.kind) for flag in ledger.flags)


def test_a_later_reflection_settles_an_earlier_one(wiki):
    ledger, playbook = compiled(
        wiki,
        run("03-01", CACHE, "inconclusive", task_id="T1"),
        run("03-02", "Ads pay for themselves.", task_id="T2"),
        run("03-03", "メールの方がよく読まれる。", "判定不能"),
        run("04-01", "Fonts matter.", "unknown"),
        run("04-02", None, "refuted", settles="T1"),
        run("04-03", "メールの方がよく読まれます", "confirmed"),
        run("04-04", None, "held", title="Orphan", settles=["T9"]),
    )
    assert [(h.verdict, [e.line for e in h.entries]) for h in ledger.hypotheses] == [
        ("held", [7]),
        ("held", [3, 6]),
        ("refuted", [1, 5]),
        ("undecided", [4]),
        ("undecided", [2]),
    ]
    assert flags(ledger) == [(2, "overdue"), (7, "dangling")]
    assert [play.text for play in playbook.to_try] == ["Fonts matter.", "Ads pay for themselves."]


@pytest.mark.parametrize(
    ("outcome", "kind"),
    [
        (None, "no_outcome"),
        ("N/A", "no_outcome"),
        ("Deployed v2. It should be faster.", "guess"),
        ("Did not measure, but it feels faster.", "guess"),
        ("おそらく、20%は速くなった。", "guess"),
        ("計測はしていないが改善したはず", "guess"),
        ("Page time fell by 4%, probably because of images.", None),
        ("エラーは出なくなった。今後も安定するだろう。", None),
    ],
)
def test_a_verdict_needs_an_observation(wiki, outcome, kind):
    ledger, playbook = compiled(wiki, run("04-01", CACHE, "held", outcome))
    assert flags(ledger) == [(1, kind)] * bool(kind)
    assert (len(playbook.without_news("held")), len(playbook.to_try)) == (
        (0, 1) if kind else (1, 0)
    )


def test_a_guess_does_not_overturn_an_observation(wiki):
    ledger, playbook = compiled(
        wiki, run("04-01", CACHE, "held"), run("04-02", CACHE, "refuted", "Probably no use.")
    )
    assert (ledger.hypotheses[0].verdict, playbook.contradictions) == ("held", [])


@pytest.mark.parametrize(
    ("refuted", "later", "is_flagged"),
    [
        (CACHE, CACHE, True),
        (CACHE, "Caching the list will cut page time in half.", True),
        (CACHE, "Resizing images halves the page time.", False),
        ("値下げすれば申し込みが増える。", "割引で申し込みが増えるはずだ。", True),
        ("値下げすれば申し込みが増える。", "広告を出せば申し込みが増える。", False),
        ("Raising the price brings revenue.", "Lowering the price brings revenue.", False),
    ],
)
def test_a_refuted_idea_tried_again(wiki, refuted, later, is_flagged):
    first = run("01-01", refuted, "refuted", task_id="T1")
    assert flags(compiled(wiki, first, run("04-09", later))[0]) == [(2, "retried")] * is_flagged
    assert flags(compiled(wiki, first, run("04-09", later, settles="T1"))[0]) == []


def test_repeats_merge_and_different_claims_do_not(wiki):
    lessons = [
        "Profile before caching.",
        "Always profile before you cache!",
        "Cache, then profile.",
    ]
    lessons += [
        "Hold books 3 days.",
        "Hold books 7 days.",
        "先に計測する。",
        "必ず先に計測すること",
    ]
    _, playbook = compiled(wiki, *(run("04-01", status="failed", lesson=text) for text in lessons))
    assert [[entry.line for entry in play.entries] for play in playbook.plays] == [
        *([6, 7], [1, 2]),
        *([5], [4], [3]),
    ]


def test_contradictions_keep_both_sides(wiki):
    _, playbook = compiled(
        wiki,
        run("01-05", CACHE, "held"),
        run("02-01", lesson="Deploy on Fridays."),
        run("02-02", "Ads pay.", "held"),
        run("03-09", CACHE, "refuted"),
        run("03-10", lesson="Never deploy on Friday."),
        run("03-11", "Ads don't pay.", "refuted"),
    )
    days = [(clash.earlier.day, clash.later.day) for clash in playbook.contradictions]
    assert days == [("2026-02-01", "2026-03-10"), ("2026-01-05", "2026-03-09")]
    assert [play.result for play in playbook.plays if play.text == CACHE] == ["refuted"]


def test_priorities_are_the_next_actions_still_waiting(wiki):
    write(
        wiki,
        run("01-01", next_action="Too old."),
        *(run(f"02-{day:02}") for day in range(1, 29)),
        run("04-01", next_action="Resize the images."),
        run("04-02", next_action="Renew the domain."),
        run("04-03", title="Resize images", next_action="Renew the domain"),
        run("04-04", next_action="Call the bank."),
        run("04-05", next_action="Write the report."),
    )
    assert [(play.text, len(play.entries)) for play in priorities(opened(wiki).reflections)] == [
        ("Write the report.", 1),
        ("Renew the domain", 2),
        ("Call the bank.", 1),
    ]


STRATEGY = {"focus": "Sell guides", "metric": "sales", "target": 10, "better": "higher"}
GUESS = {"value": 50, "measured": False}


@pytest.mark.parametrize(
    ("readings", "changes", "rule"),
    [
        ({}, {}, "unmeasured"),
        ({"03-01": 3}, {}, "unmeasured"),
        ({"04-09": GUESS}, {}, "unmeasured"),
        ({"04-09": "about 50"}, {}, "unmeasured"),
        ({"03-01": 12, "04-09": 10}, {}, "met"),
        ({"03-01": 3, "04-09": 4}, {}, "closer"),
        ({"04-01": 3, "04-09": 3}, {}, "early"),
        ({"03-01": 3, "04-08": 3, "04-09": GUESS}, {}, "stalled"),
        ({"03-01": 3, "04-09": 3}, {"since": date(2026, 4, 1)}, "early"),
        ({"03-01": 30, "04-09": 40}, {"better": "lower"}, "stalled"),
        ({"03-01": 30, "04-09": 20}, {"better": "lower"}, "closer"),
    ],
)
def test_the_strategy_rule(wiki, readings, changes, rule):
    wiki.configure(strategy=STRATEGY | changes)
    write(wiki, *(run(day, metrics={"Sales": value}) for day, value in readings.items()))
    current = opened(wiki)
    strategy = current.project.settings.strategy
    assert review(strategy, current.reflections, date(2026, 4, 10)).rule == rule


def test_the_pages(wiki):
    wiki.configure(strategy=STRATEGY)
    write(
        wiki,
        run("03-01", CACHE, "held", metrics={"sales": 3}),
        run("04-08", CACHE, "refuted", metrics={"sales": 2}),
        run("04-09", outcome="Visits were 900, so sales are probably 50.", metrics={"sales": 50}),
        *(run("04-09", f"Variant {n} sells.", "held") for n in range(40)),
    )
    wiki.run("build")
    strategy = wiki.page("memory/strategy")
    assert "Latest 2 (2026-04-08)" in strategy
    assert strategy.count("<circle") - wiki.page("memory/ledger").count("<circle") == 2
    playbook = wiki.page("memory/playbook")
    assert "Withdraw" in playbook
    clash = playbook.partition('id="contradictions"')[2].partition("</section>")[0]
    assert ">2026-03-01<" in clash
    assert ">2026-04-08<" in clash
    ledger = wiki.page("memory/ledger") + wiki.page("memory/ledger_2")
    assert all(f"Variant {n} sells." in ledger for n in range(40))
    assert 'id="undecided"' not in ledger
    assert "memory/playbook/" in wiki.page("memory")


@pytest.mark.parametrize(
    "fields, counts",
    [
        ({"outcome": "It will drop to 300 ms."}, False),
        ({"outcome": "Changed 3 files. It should be about 0.3 s."}, False),
        ({"outcome": "Not measured, but 300 ms."}, False),
        ({"outcome": "試算では300ms。"}, False),
        ({"measured": False}, False),
        ({"metrics": {"page_ms": 300, "estimated": True}}, False),
        ({"outcome": "Measured 300 ms against an estimate of 500."}, True),
        ({"outcome": "It fell to 300 ms and will fall further."}, True),
        ({"outcome": "It fell by 4%. Images are probably the cause."}, True),
        ({"outcome": "予想どおり300msだった。"}, True),
    ],
)
def test_a_guess_is_no_measurement(fields, counts):
    entry, _ = reflection_of({"metrics": {"page_ms": 300}} | fields, UTC)
    assert is_measured(entry.metrics[0], entry) is counts


@pytest.mark.parametrize(
    "status, result",
    [
        ("完了", "done"),
        ("interrupted", "noted"),
        ("failed (timeout)", "failed"),
        ("失敗した", "failed"),
    ],
)
def test_a_status_gives_the_result(wiki, status, result):
    _, playbook = compiled(wiki, run("04-01", status=status, lesson="Pin the versions."))
    assert [play.result for play in playbook.plays] == [result]


@pytest.mark.parametrize(
    "earlier, later, clashes",
    [
        ("Use Redis for the session cache.", "Stop using Redis for the session cache.", 1),
        ("金曜に本番へデプロイする。", "金曜に本番へデプロイするのは禁止。", 1),
        ("金曜に本番へデプロイする。", "金曜に本番へデプロイしてはいけない。", 1),
        ("公開前にリンク確認が必要", "公開前にリンク確認は不要", 1),
        ("Run migrations inside transactions.", "Rarely run migrations inside transactions.", 0),
        ("キャッシュで表示速度を改善する", "キャッシュなしで表示速度を改善する", 0),
    ],
)
def test_opposite_lessons_are_no_repeats(wiki, earlier, later, clashes):
    _, playbook = compiled(wiki, run("04-01", lesson=earlier), run("04-02", lesson=later))
    assert (len(playbook.plays), len(playbook.contradictions)) == (2, clashes)
    assert wiki.run("brief").stdout.count("the opposite on") == 2 * clashes


def test_verdicts_as_agents_write_them():
    words = ("支持された", "✅ Confirmed", "refuted - no effect", "did not hold", "not confirmed")
    assert list(map(verdict_of, words)) == ["held", "held", "refuted", "refuted", "undecided"]
