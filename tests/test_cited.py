"""`publish: {text: cited}`: decisions go out, and conversations do not."""

import hashlib
import json
import re
import typing
import zlib

import pytest

from conftest import Wiki, session
from import_logs import ClaudeLog
from test_serve import serve
from whywiki.knowledge.decisions.model import Finding
from whywiki.locales import labels_for
from whywiki.vault import findings as stored

CITED = {"text": "cited"}
# Every word that must stay in begins with one of these.
PLANTED = re.compile("zq[a-z]{4,}|鰯鰹", re.I)
CHOICE = "Decision: use SQLite for the loan store because it needs no server."
JAPANESE = "決定: 通知はメールで送る。理由は、全員が毎日読むからです。"
HIDDEN = "Decision: use Zqhidden for the invoices because the auditors asked for it."
ADR = "# {}\n\n## Status\n\n{}\n\n## Context\n\nLoans need a queue.\n\n## Decision\n\n{}\n"


def chat(*messages, **fields):
    return session(*messages, source="Claude Code", **fields)


def fill(wiki):
    wiki.add(
        "chats/2026-04-08_zqfilename.md",
        chat(
            "Zqprompt is on my mind, and Zqprompt again.",
            "Zqopening says hello.\n\n## Zqheading\n\nZqclosing.",
            f"Zqbefore.\n\n{CHOICE}\n\n```\nzqcode\n```",
            "OK.",
            "Now tell me about Zqsecond and how Zqprompt relates to the nightly export job.",
            "Fixed the nightly export in `src/**/*.py`, so all 42 tests pass now.\n\nZqaside.",
            title="Zqprompt Zqtitle",
            session_id="loans",
            project="loom",
            tags="[storage]",
            aliases="[zqalias]",
            cwd="/srv/zqfolder",
            zqkey="zqvalue",
        ),
    )
    wiki.add("chats/ja.md", chat("鰯鰹の件です。", "はい。", JAPANESE, "はい。", session_id="ja"))
    wiki.add("chats/hidden.md", chat(HIDDEN, "OK.", session_id="hidden"))
    for number in range(3):
        idle = chat("Zqprompt? Zqprompt!", "Hm.", title="Zqprompt", session_id=f"idle{number}")
        wiki.add(f"chats/idle{number}.md", idle)
    wiki.add(
        "notes/Zqnotename.md",
        "---\ndate: 2026-04-09\nmood: zqmood\n---\n# Zqnotetitle\n\nZqdiary [[Zqlinked]].\n\n"
        "![[zqphoto.png]]\n\n## Decisions\n\n"
        "- Keep the [backups](scan.png) for 30 days because audits are monthly\n",
    )
    wiki.add("notes/zqphoto.png", b"zqpixels")
    wiki.add("notes/scan.png", b"zqpixels")
    wiki.add("adr/0001-poll.md", ADR.format("Poll", "Superseded by ADR-2", "We will poll."))
    pushing = ADR.format("Push", "Accepted", "We will push.") + "\n## Notes\n\nZqappendix.\n"
    wiki.add("adr/0002-push.md", pushing)
    wiki.add("MEMORY.md", "# Memory\n\n- Likes zqmemory.\n")
    wiki.add("memory/2026-04-09.md", "Met zqdaily.\n")
    wiki.add("skills/one/SKILL.md", "---\nname: zqskill\n---\n# Zqskill\n")
    entries = [
        {
            "hypothesis": "A cache halves the build time",
            "outcome": "The build took 4 s, down from 9 s",
            "hypothesis_verdict": "held",
            "lesson": "Cache the parsed notes",
            "zqfield": "zqother",
        },
        {"title": "Zqerrand"},
    ]
    lines = (json.dumps({"ts": "2026-04-09T10:00:00Z", **entry}) for entry in entries)
    wiki.add("reflections.jsonl", "\n".join(lines) + "\n")
    [hidden] = [row for row in wiki.rows("decisions") if "Zqhidden" in row["title"]]
    (wiki.root / "decisions.yml").write_text(f"- hide: {hidden['id']}\n")


def inflated(data):
    """Every zlib stream in a file of the search index."""
    for start in re.finditer(rb"\x78", data):
        try:
            yield zlib.decompressobj().decompress(data[start.start() :])
        except zlib.error:
            continue


def text_of(folder):
    """The names and contents of all files but the theme's."""
    parts = []
    for file in sorted(folder.rglob("*")):
        name = file.relative_to(folder).as_posix()
        if file.is_file() and not name.startswith("assets/"):
            data = file.read_bytes()
            parts += [
                name.encode(),
                *(inflated(data) if file.parent.match("search/data") else [data]),
            ]
    return b"\n".join(parts).decode(errors="replace")


def planted_in(folder):
    return {word.lower() for word in PLANTED.findall(text_of(folder))}


def decisions_of(wiki):
    keys = ("id", "title", "status", "date", "choice", "reason", "rejected", "outcome")
    rows = (json.dumps([row[key] for key in keys]) for row in wiki.rows("decisions"))
    return sorted(row.replace("[backups](scan.png)", "backups") for row in rows)  # only the label


@pytest.fixture
def laptop(wiki):
    wiki.configure(publish=CITED, recording={"author": "Aki"})
    fill(wiki)
    return wiki


@pytest.fixture
def team(laptop, tmp_path):
    team = Wiki(tmp_path / "team")
    laptop.run("export", team.vault / "aki")
    return team


def note_with(team, words):
    [file] = [file for file in team.vault.rglob("*.md") if words in file.read_text("utf-8")]
    return file


def assert_citations_land(site):
    citations = set()
    for page in site.rglob("index.html"):
        citations.update(re.findall(r'records/([0-9a-f]{12})/#([^"]+)"', page.read_text("utf-8")))
    assert len(citations) > 4
    for record, anchor in citations:
        page = (site / "records" / record / "index.html").read_text("utf-8")
        assert f'id="{anchor}"' in page
        assert labels_for("en")["cited_only"] in page


def test_switching_mode_takes_every_uncited_word_back(laptop, tmp_path):
    outputs = [laptop.site, tmp_path / "markdown", tmp_path / "export"]

    def publish(**settings):
        laptop.configure(publish=settings, recording={"author": "Aki"})
        laptop.run("build", "--strict")
        laptop.run("build", "--markdown", outputs[1])
        laptop.run("export", outputs[2])

    publish()
    for folder in (*outputs, laptop.site / "search"):
        assert {"zqprompt", "zqcode", "zqdiary", "zqother", "鰯鰹"} <= planted_in(folder)
    publish(**CITED)
    for folder in (*outputs, laptop.site / "search"):
        assert planted_in(folder) == set()
        assert CHOICE in text_of(folder)
        assert "Cache the parsed notes" in text_of(folder)
    assert not list(laptop.site.glob("attachments/*"))
    assert_citations_land(laptop.site)
    assert laptop.found("zqprompt")  # the owner still has it all


@pytest.mark.parametrize("engine", ["mkdocs", "zensical"])
def test_the_other_builders_give_out_no_more(laptop, engine):
    if engine == "mkdocs":
        assert laptop.mkdocs("build", "--strict").returncode == 0
    else:
        pytest.importorskip("zensical")
        laptop.run("build", "--engine", "zensical")
    assert planted_in(laptop.site) == set()
    assert_citations_land(laptop.site)


def test_a_public_preview_gives_out_no_more(laptop):
    # The server stays on a loopback address, and is only taken for a public one.
    hook = "import whywiki.plugin\nwhywiki.plugin._is_loopback = lambda config: False\n"
    (laptop.root / "public.py").write_text(hook)
    laptop.configure({"hooks": ["public.py"]}, publish=CITED)
    urls = [row["url"] for row in laptop.rows("list") + laptop.rows("decisions")]
    with serve(laptop) as server:
        pages = b"".join(map(server.get, ["", "llms.txt", "decisions/feed.xml", *urls])).decode()
    assert CHOICE in pages
    assert not PLANTED.search(pages)


def test_a_summary_shows_only_if_its_sources_are_cited(laptop):
    record = laptop.record("chats/2026-04-08_zqfilename.md")
    prompt = record["turns"][0]["text"]
    digest = hashlib.sha256(prompt.encode()).hexdigest()[:16]
    summaries = {
        "why": ("Loans live in one file.", "q2", CHOICE, ""),
        "work": ("Zqsummary was asked.", "q1", prompt, digest),
    }
    for lens, (sentence, anchor, text, digest) in summaries.items():
        source = {"url": f"{record['url']}#{anchor}", "role": "", "text": text, "digest": digest}
        summary = {"sentences": [{"text": sentence, "cites": [1]}], "sources": [source]}
        summary |= {"version": 1, "written_by_model": "scripted"}
        laptop.add(f"_generated/summaries/projects/loom.{lens}.json", json.dumps(summary))
    for text in ("speech", "cited"):
        laptop.configure(publish={"text": text})
        laptop.run("build")
        assert "Loans live in one file." in laptop.page("projects/loom")
        assert ("zqsummary" in planted_in(laptop.site)) == (text == "speech")


def test_tool_calls_and_their_facts_stay_in(wiki, tmp_path):
    wiki.configure(publish=CITED)
    log = ClaudeLog(tmp_path).talk("Zqprompt: which store?")
    log.call("Bash", command='git commit -m "Zqcommit"').result("[main abc1234] Zqcommit")
    wiki.run("import", log.talk(CHOICE, "OK.").save())
    wiki.run("build")
    wiki.run("export", tmp_path / "export")
    for folder in (wiki.site, tmp_path / "export"):
        assert CHOICE in text_of(folder)
        assert planted_in(folder) == set()


def test_the_team_gets_the_same_decisions_without_extracting(laptop, team, monkeypatch):
    expected = decisions_of(laptop)
    assert len(expected) == 5
    monkeypatch.setattr("whywiki.knowledge.gist.findings_of", None)
    assert decisions_of(team) == expected
    for settings in ({}, CITED):
        team.configure(publish=settings)
        team.run("build", "--strict")
        assert planted_in(team.site) == set()
        assert "<code>src/**/*.py</code>" in text_of(team.site)
        assert_citations_land(team.site)


def test_a_second_export_changes_nothing(laptop, team):
    assert {row["status"] for row in laptop.rows("export", team.vault / "aki")} == {"unchanged"}


def test_a_decision_that_a_whole_export_repeats_is_one(team, tmp_path):
    ren = Wiki(tmp_path / "ren")
    ren.add("a.md", chat(CHOICE, "OK.", date="2026-04-10", session_id="ren", project="loom"))
    ren.run("export", team.vault / "ren")
    [row] = [row for row in team.rows("decisions") if "SQLite" in row["title"]]
    team.run("build")
    assert len(set(re.findall(r"records/([0-9a-f]{12})/#", team.page(row["url"])))) == 2


def test_two_peoples_notes_of_one_name_keep_their_own_pages(team, tmp_path):
    ren = Wiki(tmp_path / "ren")
    ren.configure(publish=CITED, recording={"author": "Ren"})
    ren.add("adr/0002-push.md", ADR.format("Push later", "Accepted", "We will push at night."))
    ren.run("export", team.vault / "ren")
    assert len({row["url"] for row in team.rows("decisions")}) == 6


def test_a_hidden_successor_revives_nothing(wiki, tmp_path):
    wiki.configure(publish=CITED)
    wiki.add("0001-poll.md", ADR.format("Poll", "Accepted", "We will poll."))
    wiki.add("0002-push.md", ADR.format("Zqpush", "Accepted. Supersedes ADR-1", "We will zqpush."))
    [later] = [row["id"] for row in wiki.rows("decisions") if row["status"] == "accepted"]
    (wiki.root / "decisions.yml").write_text(f"- hide: {later}\n")
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "aki")
    assert [row["status"] for row in team.rows("decisions")] == ["superseded"]
    assert planted_in(team.vault) == set()


@pytest.mark.parametrize("key", [{"project": "loom"}, {"tag": "storage"}, {"path": "aki/chats"}])
def test_the_teams_filters_hold(team, key):
    team.configure(publish={"exclude": key})
    team.run("build")
    assert "SQLite" not in text_of(team.site)
    assert "We will push" in text_of(team.site)


def test_a_parent_that_nothing_cites_still_holds_back_its_sub_agent(wiki, tmp_path):
    wiki.configure(publish=CITED)
    wiki.add("parent.md", chat("Zqprompt", "Hm.", session_id="parent", tags="[hr]"))
    wiki.add("child.md", chat(CHOICE, "OK.", session_id="child", parent_session="parent"))
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "aki")
    assert len(team.rows("decisions")) == 1
    team.configure(publish={"exclude": {"tag": "hr"}})
    team.run("build")
    assert "SQLite" not in text_of(team.site)


def test_the_teams_corrections_and_masks_apply(team):
    ids = {row["title"]: row["id"] for row in team.rows("decisions")}
    corrections = f"- hide: {ids['Push']}\n- {{retitle: {ids['Poll']}, to: Ask often}}\n"
    (team.root / "decisions.yml").write_text(corrections)
    team.configure(mask=["loan store"])
    team.run("build", "--strict")
    titles = [row["title"] for row in team.rows("decisions")]
    assert len(titles) == 4
    assert "Ask often" in titles
    assert "loan store" not in text_of(team.site)


def test_the_owners_added_decision_is_cited(laptop, tmp_path):
    record = laptop.record("chats/2026-04-08_zqfilename.md")["id"]
    with (laptop.root / "decisions.yml").open("a") as file:
        file.write(f'- {{add: {record}, quote: "Zqopening says hello."}}\n')
    laptop.run("build", "--strict")
    assert planted_in(laptop.site) == {"zqopening"}
    team = Wiki(tmp_path / "team")
    laptop.run("export", team.vault / "aki")
    assert decisions_of(team) == decisions_of(laptop)


def test_a_private_mark_outlasts_a_change_of_mode(laptop, tmp_path):
    team = Wiki(tmp_path / "team")
    laptop.configure(recording={"author": "Aki"})
    laptop.run("export", team.vault / "aki")
    for words in (CHOICE, "Zqdiary"):
        file = note_with(team, words)
        file.write_text(
            file.read_text("utf-8").replace("---\n", "---\nprivate: true\n", 1), "utf-8"
        )
    laptop.configure(publish=CITED, recording={"author": "Aki"})
    for _ in range(2):
        laptop.run("export", team.vault / "aki")
        assert planted_in(team.vault) == set()
        assert len(team.rows("decisions")) == 3


def test_words_hidden_in_an_exported_note_leave_its_findings(team):
    file = note_with(team, CHOICE)
    hidden = file.read_text("utf-8").replace(CHOICE, f"<private>{CHOICE}</private>", 1)
    file.write_text(hidden, "utf-8")
    team.run("build", "--strict")
    assert "SQLite" not in text_of(team.site)


def test_a_windows_checkout_and_unknown_keys_read_the_same(team):
    expected = decisions_of(team)
    for file in team.vault.rglob("*.md"):
        data = file.read_bytes().replace(b'"rule":', b'"weight": "major", "rule":')
        file.write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    assert decisions_of(team) == expected


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("whywiki_findings: 1", "whywiki_findings: 2", "format 2.*upgrade whywiki"),
        ('"id": "', '"id": "../', "damaged"),
        ('"date": "2026-04', '"date": "2026-13', "damaged"),
        ('"decisions"', '<<<<<<< HEAD\n"decisions"', "damaged"),
        ("```json whywiki-findings", "", "damaged"),
    ],
)
def test_findings_that_cannot_be_read_are_reported(team, old, new, reason):
    file = note_with(team, CHOICE)
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    [row] = [row for row in team.rows("skipped") if row["path"].endswith(file.name)]
    assert re.search(reason, row["reason"])
    assert len(team.rows("decisions")) == 4


def test_the_stored_form_keeps_up_with_the_findings():
    worked_out = {"time", "is_doubtful"}
    worked_out |= {"phrases", "is_compared", "restatements"}  # no page shows these
    assert set(Finding.__struct_fields__) - worked_out == set(
        stored.StoredDecision.__struct_fields__
    )
    rules = {key.removeprefix("found:") for key in labels_for("en") if key.startswith("found:")}
    assert rules - {"added"} == set(typing.get_args(stored.Rule))
