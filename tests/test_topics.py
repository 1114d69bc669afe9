"""Finding topics, correcting them, and their pages."""

import re

from conftest import session
from whywiki.site.render.markdown import text_of


def talk(wiki, path, title, *messages, **fields):
    wiki.add(path, session(*(messages or (title, f"{title}. {title}.")), title=title, **fields))


def topics(wiki):
    return {topic["name"]: sorted(topic["records"]) for topic in wiki.rows("topics")}


def section(html, key):
    found = re.search(rf'<h2 id="{key}">.*?</section>', html, re.S)
    return found[0] if found else ""


def test_subjects_are_topics_and_fillers_are_not(wiki):
    talk(wiki, "a.md", "認証の設計を確認")
    talk(wiki, "b.md", "認証のエラーを確認")
    talk(wiki, "c.md", "Please check the ClickHouse file")
    talk(wiki, "d.md", "Please update the ClickHouse file")
    assert topics(wiki) == {"認証": ["a.md", "b.md"], "ClickHouse": ["c.md", "d.md"]}


def test_spelling_variants_are_one_topic(wiki):
    for number, tag in enumerate(
        ["web-push", "Web_Push", "サーバー", "サーバ", "backups", "Backup"]
    ):
        wiki.add(f"{number}.md", f"---\ntags: [{tag}]\n---\ntext")
    for number, title in enumerate(["plugin", "plugin", "pluginとプラグイン", "プラグイン"], 6):
        talk(wiki, f"{number}.md", title)
    assert sorted(topics(wiki).values()) == [
        ["0.md", "1.md"],
        ["2.md", "3.md"],
        ["4.md", "5.md"],
        ["6.md", "7.md", "8.md", "9.md"],
    ]


def test_links_projects_and_nesting(wiki):
    for number in range(4):
        title = "Kafka lag" if number < 2 else "other"
        talk(
            wiki,
            f"{number}.md",
            title,
            "x",
            "We use Kafka here. Kafka." * (number < 2),
            project="shop",
        )
    wiki.add("a.md", "see [[Compost]]")
    wiki.add("b.md", "and [[Compost|it]]")
    rows = {row["name"].split()[0]: row for row in wiki.rows("topics")}
    assert (rows["shop"]["url"], rows["Kafka"]["parent"]) == ("projects/shop/", "shop")
    assert rows["Compost"]["records"] == ["a.md", "b.md"]


def test_pin_alias_merge_and_hide(wiki):
    for name in ("Redis", "Valkey", "Nginx"):
        for number in (1, 2):
            talk(wiki, f"{name}{number}.md", name)
    talk(wiki, "late.md", "x", "a", "word " * 900 + "the error budget")
    wiki.configure(
        topics={
            "pin": ["error budget"],
            "hide": ["nginx"],
            "aliases": {"Cache": ["Redis", "Valkey"]},
        }
    )
    assert topics(wiki) == {
        "Cache": ["Redis1.md", "Redis2.md", "Valkey1.md", "Valkey2.md"],
        "error budget": ["late.md"],
    }
    wiki.run("build", "--strict")
    assert "topics/error-budget/" in section(wiki.page(""), "start")


def test_introductions_are_offered_then_shown_masked(wiki):
    talk(wiki, "a.md", "Redis")
    talk(wiki, "b.md", "Redis")
    wiki.add("_generated/wiki/topics/redis.md", "# About Redis\n\nOur queue: [[a]], me@example.com")
    assert "1 topic pages in the vault could introduce" in wiki.run("build").stderr
    assert "Our queue" not in wiki.page("topics/redis")
    wiki.configure(topics={"introductions": ["vault/_generated/wiki/topics"]})
    wiki.run("build", "--strict", "--markdown", wiki.root / "md")
    link = f'<a href="../../{wiki.record("a.md")["url"]}">a</a>'
    assert f"Our queue: {link}, [email]" in wiki.page("topics/redis")
    assert "Our queue: [a](../records/" in (wiki.root / "md/topics/redis.md").read_text("utf-8")


def test_a_page_says_where_things_stand_and_repeats_nothing(wiki):
    first = "Deployed Redis to staging, and the queue drained in four seconds."
    lesson = "The root cause was that Redis evicted keys under memory pressure."
    last = "Deployed Redis to production with eviction switched off."
    loose = "The Redis failover drill is not yet scheduled for this quarter."
    work = {"record_kind": "agent_work", "source": "Claude Code"}
    talk(wiki, "a.md", "Redis", "go", first, date="2026-03-01", **work)
    talk(wiki, "b.md", "Redis", "go", f"{lesson} {first}", date="2026-03-09", **work)
    talk(wiki, "c.md", "Redis", "go", f"{last} {loose}", date="2026-04-20", **work)
    wiki.run("build")
    html = wiki.page("topics/redis")
    assert last in section(html, "now") and loose in section(html, "now")
    assert first in section(html, "outcome") and lesson in section(html, "lesson")
    assert [html.count(line) for line in (first, lesson, last, loose)] == [1, 1, 1, 1]
    assert not section(html, "decisions") and not section(html, "open")
    assert re.findall(r"<title>(.*?)</title>", section(html, "history")) == [
        "2026-W09: 1 record",
        "2026-W11: 1 record",
        "2026-W17: 1 record",
    ]
    assert "Agent work (3)" in text_of(section(html, "sources"))


def test_a_long_session_gives_a_topic_only_the_turns_about_it(wiki):
    about = "Fixed the connection pool, and the timeouts have stopped."
    aside = "Fixed the colour of the login button on every page."
    messages = ["Redis times out", about, *["next", "ok"] * 4, "now the button", aside]
    talk(wiki, "a.md", "Redis and Nginx", *messages, source="Codex")
    talk(wiki, "b.md", "Redis", source="Codex")
    talk(wiki, "c.md", "Nginx", source="Codex")
    wiki.configure(topics={"pin": ["Redis", "Nginx"]})
    wiki.run("build")
    assert about in wiki.page("topics/redis") and aside not in wiki.page("topics/redis")


def note(wiki, path, title, text):
    wiki.add(path, f"# {title}\n\n{text}\n")


def test_code_and_links_place_a_note_but_a_host_that_everyone_cites_does_not(wiki):
    source = "See the [source](https://github.com/a/b)."
    manual = "See the [manual](https://www.postgresql.org/docs/)."
    for number, word in enumerate(["Vacuum", "Triggers", "Sequences"]):
        note(wiki, f"pg{number}.md", f"{word} in PostgreSQL", f"We run PostgreSQL here. {manual}")
        note(wiki, f"rb{number}.md", f"Ruby {word}s", f"We write Ruby here. {source}")
    for number, word in enumerate(["Labels", "Stars"]):
        note(wiki, f"gh{number}.md", f"{word} on GitHub", "We host on GitHub here.")
    note(wiki, "link.md", "Sleeping", f"Call the function and wait. {manual}")
    note(wiki, "code.md", "Swapping", f"Like so:\n\n```rb\na, b = b, a\n```\n\n{source}")
    found = topics(wiki)
    assert found["PostgreSQL"] == ["link.md", "pg0.md", "pg1.md", "pg2.md"]
    assert found["Ruby"] == ["code.md", "rb0.md", "rb1.md", "rb2.md"]
    assert found["GitHub"] == ["gh0.md", "gh1.md"]


def test_a_passing_mention_counts_only_among_the_topic_s_own_words(wiki):
    filler = "It is as it is, and that is that. " * 12
    for number in range(3):
        note(wiki, f"{number}.md", "Vim", "We edit in Vim. A buffer, a cursor and a macro.")
    note(wiki, "alike.md", "A", f"{filler} A buffer, cursor, macro, macro, macro; see a/vim/b.")
    note(wiki, "unlike.md", "B", f"{filler} A kettle, teapot, cup, cup, cup; see a/vim/b.")
    assert topics(wiki)["Vim"] == ["0.md", "1.md", "2.md", "alike.md"]


def test_labels_commands_and_stems_are_no_subjects(wiki):
    for number in range(1, 4):
        talk(wiki, f"rec{number}.md", f"implement Rec 0{number}")
        talk(wiki, f"bun{number}.md", "run `bun verify`")
        talk(wiki, f"stem{number}.md", f"{number}番目の面白い話を手伝う")
        talk(wiki, f"vue{number}.md", "move to Vue" + " 3" * (number == 1))
    assert list(topics(wiki)) == ["Vue"]


def test_a_result_is_the_report_s_substance(wiki):
    asked = "Why does the Redis client drop idle connections?"
    cause = (
        "The root cause was a proxy that closes idle sockets. "
        "It waits only sixty seconds, and the client pings every ninety."
    )
    report = (
        "Done. All 14 tests pass. Here's a summary:\n\n"
        "**Split the Redis client into a pool and a retry layer:**\n\n- `pool.py`\n- `retry.py`"
    )
    chore = "Committed and pushed to the feature branch."
    messages = ["tidy up Redis", report, asked, cause, "commit it", chore]
    talk(wiki, "a.md", "Redis", *messages, source="Codex")
    talk(wiki, "b.md", "Redis", source="Codex")
    wiki.run("build")
    html = wiki.page("topics/redis")
    assert "Split the Redis client into a pool and a retry layer<" in section(html, "now")
    assert cause in section(html, "lesson")
    assert chore not in html and "14 tests" not in html
