"""Pictures from sessions: the owner sees them, and they go out only on request."""

import base64
import json
import re
import zipfile

import pytest

from conftest import Wiki
from import_logs import ClaudeLog, chatgpt_conversation, write_lines
from whywiki.building.build import Build
from whywiki.config import load_project
from whywiki.site.render.turns_html import render_body

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
QUESTION = "We will use the blue warp. Is this it?"


def pasting(folder, content=PNG):
    source = {"type": "base64", "media_type": "image/png"}
    source["data"] = base64.b64encode(content).decode()
    blocks = [{"type": "image", "source": source}, {"type": "text", "text": QUESTION}]
    return ClaudeLog(folder).line("user", blocks).line("assistant", "It is.")


def pictures_in(folder):
    return [f for f in folder.rglob("*") if f.is_file() and f.read_bytes().startswith(PNG)]


def note_of(wiki):
    [note] = wiki.vault.rglob("*.md")
    return note


def turns_of(wiki):
    return wiki.rows("show", wiki.rows("list")[0]["id"])[0]["turns"]


@pytest.fixture
def log(wiki, tmp_path):
    log = pasting(tmp_path / "logs")
    wiki.run("import", log.save())
    return log


def test_the_note_embeds_the_file_and_the_owner_sees_it(wiki, log):
    [file] = pictures_in(wiki.vault)
    assert f"![[{file.name}]]\n\n{QUESTION}" in note_of(wiki).read_text("utf-8")
    wiki.configure(publish={"text": "all"})
    wiki.run("build")  # its cache must not serve the owner
    with Build(load_project(wiki.config), is_lazy=True) as build:
        view = build.edition.wiki
        record = view.load(view.records[0].id)
        html = view.references.fill(render_body(record, view.project).html.decode(), record)
    [address] = re.findall(r'<img src="../../([^"]*)"', html)
    assert view.references.attachments[address] == file
    assert "[image]" not in html


@pytest.mark.parametrize(
    "publish", [{}, {"text": "all"}, {"text": "cited", "pictures": True}], ids=str
)
def test_they_stay_in(wiki, log, tmp_path, publish):
    wiki.configure(publish=publish)
    turns_of(wiki)  # the owner's cache must not serve the build
    wiki.run("build")
    wiki.run("export", tmp_path / "out")
    assert pictures_in(wiki.site) == pictures_in(tmp_path / "out") == []
    assert not any(b"picture-" in note.read_bytes() for note in (tmp_path / "out").rglob("*.md"))


def test_on_request_they_reach_the_site_and_a_team(wiki, log, tmp_path, visit):
    team = Wiki(tmp_path / "team")
    for each in (wiki, team):
        each.configure(publish={"pictures": True})
    wiki.run("export", team.vault / "ann")
    team.run("build")
    page = visit(team.site, team.rows("list")[0]["url"])
    page.wait_for_function("document.querySelector('#q1 img').naturalWidth === 1")


@pytest.mark.parametrize(
    ("old", "new"), [("---\n", "---\nprivate: true\n"), ("It is.", "<private>It is.</private>")]
)
def test_a_private_mark_keeps_them_in(wiki, log, old, new):
    note = note_of(wiki)
    note.write_text(note.read_text("utf-8").replace(old, new, 1), "utf-8")
    wiki.add("other.md", "Another note")
    wiki.configure(publish={"pictures": True})
    wiki.run("build")
    assert pictures_in(wiki.site) == []


def test_a_deleted_picture_stays_away_as_the_log_grows(wiki, log):
    pictures_in(wiki.vault)[0].unlink()
    wiki.run("import", log.talk("And the weft?", "Red.").save())
    assert pictures_in(wiki.vault) == []
    assert len(turns_of(wiki)) == 4


def test_a_note_recorded_without_the_picture_gains_it(wiki, log):
    [file], note = pictures_in(wiki.vault), note_of(wiki)
    note.write_text(note.read_text("utf-8").replace(f"![[{file.name}]]", "[image]"), "utf-8")
    file.unlink()
    wiki.run("import", log.talk("And the weft?", "Red.").save())
    assert pictures_in(wiki.vault) == [file]
    assert len(turns_of(wiki)) == 4


def test_what_is_no_picture_is_not_saved(wiki, tmp_path):
    wiki.run("import", pasting(tmp_path, b"<svg onload='alert(1)'/>").save())
    assert not (wiki.vault / "AI-Logs/pictures").exists()
    assert turns_of(wiki)[0]["text"] == f"[image]\n\n{QUESTION}"


def test_codex_holds_them_as_data_urls(wiki, tmp_path):
    address = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"
    content = [{"type": "input_image", "image_url": address}]
    content.append({"type": "input_text", "text": QUESTION})
    entries = [
        ("session_meta", {"id": "loom-2", "cwd": "/srv/loom"}),
        ("response_item", {"type": "message", "role": "user", "content": content}),
    ]
    lines = ({"timestamp": "2026-03-01T18:00:00Z", "type": t, "payload": p} for t, p in entries)
    wiki.run("import", write_lines(tmp_path / "rollout.jsonl", *lines))
    assert len(pictures_in(wiki.vault)) == 1


@pytest.mark.parametrize("is_zipped", [True, False])
def test_chatgpt_holds_them_beside_the_conversations(wiki, tmp_path, is_zipped):
    conversation = chatgpt_conversation("c1", QUESTION, "", "And a lost one")
    asked, drawn, lost = (n["message"] for n in conversation["mapping"].values() if n["message"])
    drawn["author"] = {"role": "tool", "name": "dalle.text2im"}
    for message, name in ((asked, "file-Ab1"), (drawn, "file_02"), (lost, "file-Ab")):
        pointer = {"content_type": "image_asset_pointer", "asset_pointer": f"sediment://{name}"}
        message["content"]["parts"].insert(0, pointer)
    files = {
        "conversations.json": json.dumps([conversation]).encode(),
        "file-Ab1.dat": PNG,
        "user-7/file_02-1234.png": PNG + b"drawn",
    }
    with zipfile.ZipFile(export := tmp_path / "export.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
        archive.extractall(tmp_path / "export")
    wiki.run("import", export if is_zipped else tmp_path / "export")
    assert len(pictures_in(wiki.vault)) == 2
    assert [turn["role"] for turn in turns_of(wiki)] == ["user", "assistant", "user"]
    assert "[image]\n\nAnd a lost one" in note_of(wiki).read_text("utf-8")
