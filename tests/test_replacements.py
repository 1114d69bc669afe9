"""What still holds: later choices, commits and reverts."""

import pytest

from coding import Coding
from conftest import session


def decide(wiki, *choices):
    """Write each choice in a note of its own, a day apart, and return them oldest first."""
    for day, choice in enumerate(choices, 1):
        label = "Decision: " if choice.isascii() else "決定: "
        wiki.add(f"2026-03-{day:02}.md", label + choice)
    return wiki.rows("decisions")[::-1]


def standing(decision):
    return "in doubt" if decision["may_be_replaced_by"] else decision["status"]


CACHE, CACHE_JA = "Use Redis for the session cache.", "セッションの保存にはRedisを使う。"
PAIRS = {
    "superseded": [
        (CACHE, "Switch from Redis to Memcached."),
        (CACHE, "Use Memcached instead of Redis for the session cache."),
        (CACHE, "Instead of Redis, use Memcached."),
        (CACHE, "Move the session cache from Redis to Postgres."),
        (CACHE, "Replace Redis with Valkey, because of the licence."),
        (CACHE, "Redis is replaced by Valkey."),
        (CACHE, "Drop Redis."),
        (CACHE, "Use Valkey instead of Redis for better latency."),
        (CACHE, "Drop Redis in favour of Postgres."),
        (CACHE, "We no longer use Redis for the session cache."),
        ("Go with plan B.", "Drop plan B and go with plan A."),
        (CACHE_JA, "RedisをやめてMemcachedにする。"),
        (CACHE_JA, "セッションの保存はRedisからPostgresに切り替える。"),
        (CACHE_JA, "RedisではなくValkeyを使う。"),
        (CACHE_JA, "Redisの代わりにValkeyを使う。"),
        (CACHE_JA, "Redisは廃止する。"),
        ("旅行は京都にする。", "やっぱり京都はやめて金沢にする。"),
    ],
    "in doubt": [
        (CACHE, "Use Memcached for the session cache."),
        ("Do not use Docker.", "Use Docker after all."),
        (CACHE_JA, "セッションの保存にはMemcachedを使う。"),
        ("旅行は京都にする。", "やっぱり旅行は金沢にする。"),
    ],
    "accepted": [
        (CACHE, "Use Postgres instead of Redis for the job queue."),
        (CACHE, "Do not replace Redis with Memcached."),
        (CACHE, "Keep Redis rather than switching from Redis to Memcached."),
        (CACHE, "Use Redis instead of Memcached for the session cache."),
        (CACHE, "Remove the debug logging."),
        ("Use Postgres instead of MySQL.", "Drop MySQL."),
        ("Use Postgres, since MySQL lacks arrays.", "Switch from MySQL to Postgres."),
        (CACHE_JA, "Redisはやめない。"),
        (CACHE_JA, "ジョブキューにはRedisではなくPostgresを使う。"),
        (CACHE_JA, "RedisからPostgresには移行しない。"),
    ],
}


@pytest.mark.parametrize(
    ("first", "second", "expected"), [(*pair, key) for key in PAIRS for pair in PAIRS[key]]
)
def test_a_later_choice(wiki, first, second, expected):
    earlier, later = decide(wiki, first, second)
    assert standing(earlier) == expected
    assert standing(later) in ("accepted", "rejected")


def test_only_the_last_of_three_stands(wiki):
    first, second, third = decide(
        wiki,
        "Ship the parcels by rail freight.",
        "Replace rail freight with air freight.",
        "Switch from air freight to sea freight.",
    )
    assert [first["superseded_by"], second["superseded_by"]] == [second["id"], third["id"]]
    assert standing(third) == "accepted"


def test_what_is_decided_again_in_the_same_words_stands_again(wiki):
    there, back = (
        "Switch the invoices from paper to email.",
        "Switch the invoices from email to paper.",
    )
    found = decide(wiki, there, back, there, there)
    assert list(map(standing, found)) == ["superseded", "superseded", "accepted"]
    assert [len(decision["sources"]) for decision in found] == [1, 1, 2]


def test_another_project_replaces_nothing(wiki):
    wiki.add("2026-03-01.md", f"---\nproject: bakery\n---\nDecision: {CACHE}")
    wiki.add("2026-03-02.md", "---\nproject: florist\n---\nDecision: Drop Redis.")
    assert standing(wiki.rows("decisions")[1]) == "accepted"


def test_a_change_of_mind_in_a_chat(wiki):
    first = "A社は辞退してB社に行くことにした"
    wiki.add("a.md", session(first, "応援しています。", date="2026-03-01"))
    again = "やっぱりB社はやめてA社にする。年収が100万違うから"
    wiki.add("b.md", session(again, "納得できる判断ですね。", date="2026-03-08"))
    later, earlier = wiki.rows("decisions")
    assert (standing(later), earlier["superseded_by"]) == ("accepted", later["id"])


@pytest.fixture
def shipped(wiki):
    log = Coding(wiki, "first", "Speed up the session cache.").edit("cache.py")
    log.line("assistant", "We decided to use Redis for the session cache.")
    log.commit("Cache sessions in Redis").end()
    return wiki


@pytest.mark.parametrize(
    "subject", ["refactor: replace Redis with Valkey", 'Revert "Cache sessions in Redis"']
)
@pytest.mark.parametrize("text", ["all", "cited"])
def test_a_commit_supersedes(shipped, subject, text):
    shipped.configure(publish={"text": text})
    Coding(shipped, "second", "Go on.", day=2).edit("cache.py").commit(subject, "1b1b1b1").end()
    later, earlier = shipped.rows("decisions")
    assert earlier["superseded_by"] == later["id"]
    shipped.run("build")
    page = shipped.page(earlier["url"])
    assert (
        "Superseded by" in page
        and later["url"] in page
        and "model" not in page.split("<article")[1]
    )


def test_a_hidden_commit_still_supersedes_and_is_not_named(shipped):
    Coding(shipped, "second", "Go on.", day=2).commit("Replace Redis with Valkey").end()
    later, _ = shipped.rows("decisions")
    (shipped.root / "decisions.yml").write_text(f"- hide: {later['id']}")
    [earlier] = shipped.rows("decisions")
    assert (earlier["status"], earlier["superseded_by"]) == ("superseded", None)


def test_a_commit_that_replaces_nothing_is_no_decision(shipped):
    Coding(shipped, "second", "Go on.", day=2).commit("Remove the unused imports").end()
    assert list(map(standing, shipped.rows("decisions"))) == ["accepted"]


def test_a_doubt_is_shown_wherever_the_decision_is(wiki, visit):
    earlier, later = decide(wiki, CACHE, "Use Memcached for the session cache.")
    assert earlier["may_be_replaced_by"] == [later["id"]]
    assert "replaced?" in wiki.run("decisions").stdout
    pages = {
        page["url"].partition("#")[0]: page for page in wiki.rows("search", "Redis")[0]["pages"]
    }
    assert (pages[earlier["url"]]["status"], pages[earlier["url"]]["may_be_replaced"]) == (
        "accepted",
        True,
    )
    wiki.run("build")
    mark = "May have been replaced"
    assert f"[{mark}] Use Redis" in (wiki.site / "decisions/feed.xml").read_text()
    html = wiki.page(earlier["url"])
    assert html.index('<h2 id="may_be_replaced_by"') < html.index('<h2 id="choice"')
    for url in ("decisions/?words=redis", "search/?q=redis"):
        visit(wiki.site, url).locator(".ww-accepted_in_doubt", has_text=mark).first.wait_for()
