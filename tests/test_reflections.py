"""Reading reflections.jsonl."""

import json

import pytest

from reflecting import opened, run, site_text, write
from whywiki.sharing.reflections import exported_lines
from whywiki.wiki.problems import problems_of

KEY = "sk-ant-api03-" + "Zq7" * 12


def test_a_day_is_one_record_with_a_turn_for_each_entry(wiki):
    wiki.configure(timezone="Asia/Tokyo")
    write(
        wiki,
        run("04-08", "A cache halves the time.", "refuted", title="Cache", lesson="Profile first."),
        run("04-08", title="Resize") | {"ts": "2026-04-07T16:00:00Z"},
        run("04-09", title="価格表を見直す"),
    )
    rows = wiki.rows("list")
    assert [(r["date"], r["title"], r["record_kind"], r["path"]) for r in rows] == [
        ("2026-04-09", "価格表を見直す", "agent_work", "reflections.jsonl"),
        ("2026-04-08", "Cache / Resize", "agent_work", "reflections.jsonl"),
    ]
    assert len(wiki.rows("show", rows[1]["id"])[0]["turns"]) == 2
    [hit] = wiki.rows("search", "profile")[0]["hits"]
    assert hit["url"] == opened(wiki).reflections[1].url
    assert wiki.rows("skipped") == []


def test_other_spellings_and_missing_fields_are_read(wiki):
    write(
        wiki,
        {"Timestamp": 1775638800, "task": "a", "Verdict": "Confirmed", "nextSteps": ["x", "y"]},
        {"日時": "2026/04/08 10:00", "タイトル": "b", "判定": "判定不能", "cost": "$0.50"},
        {"title": "c", "hypothesis_verdict": "perhaps", "cost_usd": [], "ts": "soon"},
        {"what_i_noticed": "otters"},
    )
    a, b, c, d = opened(wiki).reflections
    assert (a.time, a.verdict, a.next_action) == ("2026-04-08T09:00:00+00:00", "held", "x\ny")
    assert (b.time, b.verdict, b.cost_usd) == ("2026-04-08T10:00:00+00:00", "undecided", 0.5)
    assert (c.day, c.verdict, d.name) == (None, None, "otters")
    assert "reflections.jsonl: line 3: hypothesis_verdict is not understood" in (
        problems_of(opened(wiki))
    )
    assert wiki.found("otters") == wiki.found("perhaps") == ["reflections.jsonl"]


def test_a_bad_line_is_named_and_costs_only_itself(wiki):
    lines = [b'\xef\xbb\xbf{"title": "a"}', b"", b'{"title": "cut', b"[1]", b'{"title": "\x93"}']
    lines += [b"[" * 100_000, b'{"title": "b \\ud83d", "cost_usd": NaN}', b'{"title": "c"}']
    wiki.add("reflections.jsonl", b"\r\n".join(lines))
    assert [entry.title for entry in opened(wiki).reflections] == ["a", "b \ufffd", "c"]
    named = [skip.reason.split(":")[0] for skip in opened(wiki).skips if skip.broken]
    assert named == ["line 3", "line 4", "line 5", "line 6"]


def test_a_new_line_changes_one_record_and_keeps_every_link(wiki):
    rows = [run(f"{1 + n // 28:02}-{1 + n % 28:02}", title="x" * 9000) for n in range(90)]
    file = write(wiki, *rows)
    urls = [entry.url for entry in opened(wiki).reflections]
    before = set(wiki.root.glob(".whywiki/**/*.reflections"))
    wiki.run("reflect", "--title", "new")
    assert [entry.url for entry in opened(wiki).reflections][:-1] == urls
    assert len(before) > 2
    assert len(set(wiki.root.glob(".whywiki/**/*.reflections")) - before) == 1

    file.write_bytes(file.read_bytes().replace(b"xxx", b"yyy", 1))  # an edit of the same size
    assert opened(wiki).reflections[0].title.startswith("yyy")


def test_a_busy_day_has_several_records(wiki):
    write(wiki, *({"title": f"run {n}"} for n in range(250)))
    assert len(wiki.rows("list")) == 3
    assert [entry.line for entry in opened(wiki).reflections] == list(range(1, 251))


def test_files_outside_the_vault(wiki, tmp_path):
    for name in ("agent/state/reflections.jsonl", "other/runs.jsonl"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text('{"title": "outside"}\n')
    files = ["../other/runs.jsonl", "../gone.jsonl"]
    wiki.configure(memory={"workspaces": ["../agent"]}, reflections={"files": files})
    current = opened(wiki)
    assert [entry.path for entry in current.reflections] == [
        "@agent/state/reflections.jsonl",
        "@reflections/runs.jsonl",
    ]
    assert "gone.jsonl: skipped: unreadable" in problems_of(current)[0]
    wiki.run("reflect", "--title", "more", "--file", tmp_path / "other/runs.jsonl")
    assert not current.is_current()
    assert "does not read" in wiki.run("reflect", "--title", "x", "--file", "y", code=1).output


def test_entries_are_withheld_filtered_and_masked_one_by_one(wiki):
    wiki.configure(publish={"exclude": {"project": "hush"}})
    write(
        wiki,
        run("04-08", "Heron", "held", private=True, cost_usd=50),
        run("04-08", "Ibis", "held", publish="no"),
        run("04-08", "Jay", "held", tags=["#private"]),
        run("04-08", "Kite", "held", project="hush", lesson="Kite"),
        run(
            "04-08", f"キーは{KEY}です", "held", "ok <private>Lark</private>", password="Mynah123!"
        ),
        run("04-08", "<script>alert(1)</script>", "refuted", cost_usd=0.25),
    )
    wiki.add("note.md", "See [[reflections.jsonl]] and ![all](reflections.jsonl).")
    wiki.run("build")
    published = site_text(wiki)
    for word in ("Heron", "Ibis", "Jay", "Kite", "Lark", "Mynah", KEY, "<script>alert"):
        assert word not in published.replace("`<script>", ""), word
    assert "2 reflections (1 held, 1 refuted, $0.25)" in wiki.page("timeline/2026-04-08")
    assert [e.hypothesis for e in opened(wiki).reflections][:2] == ["Kite", "キーは[masked]です"]
    cached = b"".join(f.read_bytes() for f in wiki.root.glob(".whywiki/**/*") if f.is_file())
    assert b"Heron" not in cached
    assert KEY.encode() not in cached


def test_exported_lines_read_back_alike(wiki):
    metrics = {"a": 1, "b": {"value": 2, "measured": False}}
    write(wiki, run("04-08", f"Use {KEY}", "confirmed", metrics=metrics, worry=False, extra=[1]))
    [before] = (current := opened(wiki)).reflections
    write(wiki, *exported_lines(current.load(before.record_id)))
    assert repr(opened(wiki).reflections) == repr([before])


@pytest.fixture
def spring(wiki):
    write(
        wiki,
        run(
            "04-08",
            "Ghostscript is faster.",
            "held",
            "Ghostscript won.",
            title="Print with Ghostscript",
            cost_usd=1,
        ),
        run("04-08", "b", "refuted", cost_usd=0.25) | {"ts": "2026-04-08T20:00:00Z"},
        run(
            "04-09",
            "Ghostscript is small.",
            "open",
            "Ghostscript ran.",
            title="Merge with Ghostscript",
            cost_usd=2,
        ),
        run("06-30", "d", "held", "Fine.", cost_usd=4),
        run("01-05", "e", "held", "Good.", cost_usd=8),
    )
    wiki.run("build")
    return wiki


def test_all_six_levels_count_verdicts_and_cost(spring):
    for period, counts in {
        "2026-04-08_06": "1 reflection (1 held, $1.00)",
        "2026-04-08": "2 reflections (1 held, 1 refuted, $1.25)",
        "2026-W15": "3 reflections (1 held, 1 refuted, 1 undecided, $3.25)",
        "2026-04": "3 reflections (1 held, 1 refuted, 1 undecided, $3.25)",
        "2026-Q2": "4 reflections (2 held, 1 refuted, 1 undecided, $7.25)",
        "2026-H1": "5 reflections (3 held, 1 refuted, 1 undecided, $15.25)",
    }.items():
        assert counts in spring.page(f"timeline/{period}")
    assert [topic["name"] for topic in spring.rows("topics")] == ["Ghostscript"]


def test_the_published_schema_is_current(wiki, request):
    published = request.config.rootpath / "docs/reflection.schema.json"
    schema = json.loads(wiki.run("reflect", "--schema").stdout)
    assert json.loads(published.read_text("utf-8")) == schema
