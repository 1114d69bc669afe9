"""People's last word: the review queue, their own words, and overruling what was found."""

import pytest

from conftest import session
from test_replacements import CACHE, decide, standing
from test_serve import serve

MEMCACHED = "Use Memcached for the session cache."


@pytest.fixture
def file(wiki):
    return wiki.root / "decisions.yml"


@pytest.fixture
def doubtful(wiki):
    """A finding that falls short of the log."""
    reply = "Changed `client.py` to use rail freight."
    wiki.add("a.md", session("Fix `client.py`.", reply, source="Claude Code"))
    [doubt] = wiki.rows("decisions", "--review")
    assert wiki.rows("decisions") == []
    return doubt["decision"]


def test_yes_puts_a_doubtful_decision_in_the_log(wiki, doubtful):
    assert doubtful["title"] in wiki.run("decisions", "--review", stdin="y").stdout
    [decision] = wiki.rows("decisions")
    assert (decision["id"], decision["confirmed"]) == (doubtful["id"], True)
    assert wiki.rows("decisions", "--review") == []


def test_no_is_remembered(wiki, doubtful):
    wiki.run("decisions", "--review", stdin="no\n")
    assert wiki.rows("decisions") == wiki.rows("decisions", "--review") == []
    assert "Nothing to review" in wiki.run("decisions", "--review").stderr


def test_a_later_switch_proves_a_doubtful_decision(wiki):
    reply = "Changed `client.py` to use rail freight."
    wiki.add("a.md", session("Fix `client.py`.", reply, source="Claude Code"))
    assert wiki.rows("decisions") == []
    wiki.add("2026-05-01.md", "Decision: switch from rail freight to air freight.")
    later, earlier = wiki.rows("decisions")
    assert earlier["superseded_by"] == later["id"]
    assert wiki.rows("decisions", "--review") == []


def test_a_hidden_one_is_not_asked_about(wiki, file, doubtful):
    file.write_text(f"- hide: {doubtful['id']}\n")
    assert wiki.rows("decisions", "--review") == []


@pytest.mark.parametrize("keys", ["", "s", "q y", "Ｓ\r\n"])
def test_skipping_writes_nothing(wiki, file, doubtful, keys):
    wiki.run("decisions", "--review", stdin=keys)
    assert not file.exists()


def test_a_stray_word_in_a_pipe_stops_it(wiki, file, doubtful):
    assert (
        "'maybe' is no answer" in wiki.run("decisions", "--review", stdin="maybe y", code=1).stderr
    )
    assert not file.exists()


@pytest.mark.parametrize(("key", "expected"), [("y", "superseded"), ("n", "accepted")])
def test_a_possible_replacement(wiki, key, expected):
    decide(wiki, CACHE, MEMCACHED)
    wiki.run("decisions", "--review", stdin=key)
    assert standing(wiki.rows("decisions")[1]) == expected
    assert wiki.rows("decisions", "--review") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Ours", "# Ours\n- NEW\n"),
        ("---\n# Ours\n", "---\n# Ours\n- NEW\n"),
        ("\ufeff# 訂正\r\n  - OLD  # sure\r\n", "\ufeff# 訂正\r\n  - OLD  # sure\r\n  - NEW\r\n"),
        ("- OLD\n\n# More\n...\n", "- OLD\n\n# More\n- NEW\n...\n"),
        ("- OLD # sure", "- OLD # sure\n- NEW\n"),
        ("[] # none\n", "[NEW] # none\n"),
        ("[\n  OLD, # sure\n]\n", "[\n  OLD, NEW, # sure\n]\n"),
    ],
)
def test_the_file_keeps_its_layout(wiki, file, before, after):
    earlier, later = (decision["id"] for decision in decide(wiki, CACHE, MEMCACHED))
    old, new = f"{{confirm: {later}}}", f"{{stands: {earlier}, despite: {later}}}"
    file.write_bytes(before.replace("OLD", old).encode())
    file.chmod(0o664)
    wiki.run("decisions", "--review", stdin="n")
    assert file.read_bytes().decode() == after.replace("OLD", old).replace("NEW", new)
    assert file.stat().st_mode & 0o777 == 0o664


def test_a_person_overrules_a_replacement(wiki, file):
    earlier, later = (d["id"] for d in decide(wiki, CACHE, "Switch from Redis to Valkey."))
    file.write_text(f"- {{stands: {earlier}, despite: {later}}}")
    assert list(map(standing, wiki.rows("decisions"))) == ["accepted", "accepted"]
    file.write_text(f"- {{supersede: {later}, by: {earlier}}}")
    assert list(map(standing, wiki.rows("decisions"))) == ["superseded", "accepted"]


def test_own_words_are_shown_as_a_persons(wiki, file):
    [decision] = decide(wiki, CACHE)
    file.write_text(
        f'- {{annotate: {decision["id"]}, reason: "<b>Ops</b> knew it", outcome: Fast}}'
    )
    [decision] = wiki.rows("decisions")
    assert (decision["reason"], decision["own_reason"]) == (
        ["<b>Ops</b> knew it"],
        "<b>Ops</b> knew it",
    )
    assert (decision["outcome"], decision["own_outcome"]) == (["Fast"], "Fast")
    wiki.run("build")
    page = wiki.page(decision["url"])
    assert "&lt;b&gt;Ops" in page and page.count("own words") == 2 and "was found" not in page


def test_a_major_decision_leads_its_day(wiki, file, visit):
    wiki.add(
        "2026-03-01.md", "## Decisions\n\n- Bake the rye at night.\n- Close the shop on Mondays."
    )
    first, second = (decision["id"] for decision in wiki.rows("decisions"))
    file.write_text(f"- {{weigh: {second}, weight: major}}\n- {{weigh: {first}, weight: minor}}")
    listed = wiki.rows("decisions")
    assert [(d["id"], d["weight"]) for d in listed] == [(second, "major"), (first, "minor")]
    assert wiki.rows("decisions", "--weight", "major") == listed[:1]
    wiki.run("build")
    page = visit(wiki.site, "decisions/")
    page.locator("select[name=weight]").wait_for()
    titles = page.locator(".ww-decisions li > a")
    assert titles.all_inner_texts() == [decision["title"] for decision in listed]
    page.select_option("select[name=weight]", "major")
    assert titles.all_inner_texts() == [listed[0]["title"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("- annotate: 01", "`reason` or `outcome`"), ("- {weigh: 01, weight: big}", "major or minor")],
)
def test_a_slip(wiki, file, text, cause):
    file.write_text(text)
    assert cause in wiki.run("decisions", code=1).stderr


@pytest.mark.parametrize("text", ["all", "cited"])
def test_they_travel_with_an_export(wiki, file, tmp_path, text):
    wiki.configure(publish={"text": text}, recording={"author": "Ann"})
    earlier, later = (d["id"] for d in decide(wiki, CACHE, "Switch from Redis to Valkey."))
    file.write_text(
        f"- {{stands: {earlier}, despite: {later}}}\n- {{weigh: {earlier}, weight: major}}\n"
        f"- {{annotate: {earlier}, reason: Ops knew it, outcome: Fast}}\n"
    )
    team = type(wiki)(tmp_path / "team")
    wiki.run("export", team.vault / "ann")
    decision = team.rows("decisions")[1]
    assert (standing(decision), decision["weight"]) == ("accepted", "major")
    assert (decision["own_reason"], decision["own_outcome"]) == ("Ops knew it", "Fast")
    team.run("build")
    assert "own words" in team.page(decision["url"])


def test_only_the_owners_preview_has_hints(wiki, file):
    [decision] = decide(wiki, CACHE)
    wiki.run("build")
    assert "decisions.yml" not in wiki.page(decision["url"])
    with serve(wiki) as server:
        page = server.get(decision["url"]).decode()
    assert f"- hide: {decision['id']}" in page and str(file) in page
