"""Cutting sessions into episodes, and what each is called."""

import json
import re
import shutil

import pytest
from msgspec.structs import replace

from conftest import session
from import_logs import ClaudeLog, snapshot
from test_fixtures import cases, gist_in, note_of, shown
from test_lost_turns import STORED
from whywiki.config import load_project
from whywiki.ingest.data_folder import data_path
from whywiki.knowledge.divided import Divided
from whywiki.vault.load import load


def episode_lines(gist):
    for episode in gist.episodes:
        yield f"{episode.first}: {episode.title}"
        for part in ("request", "result"):
            if excerpt := getattr(episode, part):
                yield f"  {part}: {excerpt.text}"


@pytest.mark.parametrize(("text", "expected"), cases("episodes"))
def test_cuts_and_titles(tmp_path, text, expected):
    gist = gist_in(text, tmp_path)
    assert shown(episode_lines(gist)) == expected


def test_cuts_last_as_a_session_grows(wiki):
    texts = [case.values[0] for case in cases("episodes")]
    wiki.add("long.md", note_of("".join(texts)))
    record = load(wiki.vault, ["long.md"], load_project(wiki.config))
    ids = []
    for count in range(1, len(record.turns) + 1):
        divided = Divided(replace(record, turns=record.turns[:count]))
        grown = [episode.id for episode in divided.episodes]
        assert grown[: len(ids)] == ids
        ids = grown
    assert len(ids) > 10


def commit(log, subject, sha="abc1234", options=""):
    command = f'git commit {options} -m "{subject}"'
    return log.call("Bash", command=command).result(f"[main {sha}] {subject}")


def test_an_amended_or_repeated_commit_shows_once(wiki, tmp_path):
    log = commit(ClaudeLog(tmp_path).talk("/commit"), "Wind the wrap", "aaaaaaa")
    commit(log, "Wind the warp beam", "bbbbbbb", "--amend")
    commit(log, "Wind the warp beam", "ccccccc")
    wiki.run("import", log.save())
    [episode] = wiki.rows("episodes")
    assert [(c["sha"], c["subject"]) for c in episode["commits"]] == [
        ("ccccccc", "Wind the warp beam")
    ]


def test_a_record_named_after_its_prompt_shows_a_better_title_everywhere(wiki, tmp_path):
    wiki.run("import", commit(ClaudeLog(tmp_path).talk("/commit"), "Wind the warp beam").save())
    before = snapshot(wiki.vault)
    [row] = wiki.rows("list")
    assert row["title"] == wiki.rows("show", row["id"])[0]["title"] == "Wind the warp beam"
    assert wiki.rows("search", "warp")[0]["hits"][0]["title"] == "Wind the warp beam"
    wiki.run("build")
    assert "<title>Wind the warp beam" in wiki.page(row["url"])
    assert snapshot(wiki.vault) == before


@pytest.mark.parametrize("title", ["Loom notes", "Tidy the loom"])
def test_a_persons_title_stays(wiki, tmp_path, title):
    log = ClaudeLog(tmp_path).talk("Tidy the loom and its warp beam")
    wiki.run("import", commit(log, "Wind the warp beam").save())
    [note] = wiki.vault.rglob("*.md")
    text = re.sub(r"(?m)^title: .*", f"title: {title}", note.read_text("utf-8"))
    note.write_text(text, "utf-8")
    assert wiki.rows("list")[0]["title"] == title


@pytest.mark.parametrize(
    ("meta", "title"),
    [('{"description": "Count spools"}', "Count spools"), ("{", "Execute this task.")],
)
def test_a_sub_agent_is_called_by_its_description(wiki, tmp_path, meta, title):
    log = ClaudeLog(tmp_path, isSidechain=True, agentId="a1").talk("Execute this task.", "Nine.")
    log.file = tmp_path / "loom-1/subagents/agent-a1.jsonl"
    log.save().with_suffix(".meta.json").write_text(meta)
    wiki.run("import", log.file)
    assert wiki.rows("list")[0]["title"].rstrip(".") == title.rstrip(".")


def test_a_hidden_decision_names_no_episode_and_no_record(wiki):
    choice = "Decision: use Zanzibar tokens for the invoices because the auditors asked for it."
    wiki.add("a.md", session("1", "Which?", choice, "OK.", title="1", session_id="a"))
    assert "Zanzibar" in wiki.rows("list")[0]["title"]
    [decision] = wiki.rows("decisions")
    (wiki.root / "decisions.yml").write_text(f"- hide: {decision['id']}\n")
    assert "Zanzibar" not in json.dumps(wiki.rows("episodes"))
    wiki.run("build")
    for page in wiki.site.rglob("index.html"):
        if page.parent.name != wiki.rows("list")[0]["id"]:
            assert "Zanzibar" not in page.read_text("utf-8"), page


def test_filters(wiki):
    wiki.add("a.md", session("Which warp?", "Linen.", session_id="a", project="loom"))
    wiki.add(
        "b.md", session("Which dye?", "Woad.", session_id="b", project="vat", date="2026-05-02")
    )

    def listed(*options):
        return [row["session_id"] for row in wiki.rows("episodes", *options)]

    assert listed() == ["b", "a"]
    assert listed("--project", "Loom") == listed("--to", "2026-04") == listed("a") == ["a"]
    assert listed("--from", "2026-05-01") == ["b"]
    assert "no day or month" in wiki.run("episodes", "--from", "soon", code=1).stderr


def test_a_note_of_0_2_0_gains_its_whole_commit_from_the_kept_log(wiki):
    shutil.copytree(STORED / "vault", wiki.vault, dirs_exist_ok=True)
    shutil.copytree(STORED / "kept", data_path("logs"))
    before = wiki.rows("episodes", "lead")
    assert "The last line." not in json.dumps(before)
    wiki.run("import")
    after = wiki.rows("episodes", "lead")
    assert after[0]["id"] == before[0]["id"]
    assert "The last line." in after[0]["commits"][0]["body"]


def test_a_title_that_was_cut_from_the_prompt_is_made_whole(wiki):
    prompt = "草木染めで藍と茜を重ねるときに色落ちを防ぐための媒染剤の選び方は何ですか？"
    wiki.add("a.md", session(prompt, "明礬です。", title=prompt[:30]))
    assert wiki.rows("list")[0]["title"] == prompt


def test_private_words_reach_no_title(wiki, tmp_path):
    lead = ClaudeLog(tmp_path).talk("Draft the offer for <private>Zanzibar Okoro</private>")
    commit(lead, "Add the offer for Zanzibar Okoro")
    child = ClaudeLog(tmp_path, isSidechain=True, agentId="a1").talk("Execute this task.", "Done.")
    child.file = tmp_path / "loom-1/subagents/agent-a1.jsonl"
    child.save().with_suffix(".meta.json").write_text('{"description": "Offer for Zanzibar Okoro"}')
    wiki.run("import", lead.save(), child.file)
    rows = wiki.rows("episodes") + wiki.rows("list")
    assert len(rows) == 4
    assert "Zanzibar" not in json.dumps([row | {"path": None} for row in rows])
