import json
from contextlib import closing

import pytest

from agent_logs import COMMIT, MADE, START, assert_lasts, deeds, insert, live_database, taken_back
from import_logs import imported, records, said, spoken, write_lines

SCHEMA = """
CREATE TABLE session (id UNIQUE, parent_id, directory, title, revert, time_updated);
CREATE TABLE message (id UNIQUE, session_id, time_created, time_updated, data);
CREATE TABLE part (id UNIQUE, message_id, session_id, time_updated, data);
CREATE TABLE session_v2 (id UNIQUE, directory, title);
CREATE TABLE session_message (id, session_id, type, seq, time_updated, data);
"""
INFO = {"id": "ses_loom", "projectID": "p", "directory": "/srv/loom", "title": "Warp"}


def message(minute, role, *parts):
    info = {"id": f"msg_{minute}", "role": role, "time": {"created": START + minute * 60_000}}
    parts = [{"type": "text", "text": p} if isinstance(p, str) else p for p in parts]
    return {"info": info, "parts": parts}


def tool(name, given, **metadata):
    state = {"status": "completed", "input": given, "output": "", "metadata": metadata}
    return {"type": "tool", "tool": name, "state": state}


WORK = [
    message(1, "user", "経糸は?", {"type": "text", "text": "File text", "synthetic": True}),
    message(
        2,
        "assistant",
        "Linen.",
        tool("write", {"content": "x = 1\n" * 900, "filePath": "/srv/loom/warp.py"}),
        tool("bash", {"command": "git commit -m Silk"}, exit=1),
        tool("bash", {"command": COMMIT, "description": "Commit"}, exit=0),
        tool("question", {"questions": [{"question": "Dye?"}]}, answers=[["Woad"]]),
    ),
]


@pytest.fixture
def data(scratch_home):
    return scratch_home / ".local/share/opencode"


@pytest.fixture
def database(data):
    with closing(live_database(data / "opencode.db", SCHEMA)) as opened:
        yield opened


def save(database, messages, revert=None, minute=9):
    now = START + minute * 60_000
    insert(database, "session", "ses_loom", None, "/srv/loom", "Warp", revert, now)
    for each in messages:
        name, time = each["info"]["id"], each["info"]["time"]["created"]
        insert(database, "message", name, "ses_loom", time, time, each["info"])
        for number, part in enumerate(each["parts"]):
            insert(database, "part", f"prt_{name}{number}", name, "ses_loom", time, part)


@pytest.mark.parametrize("stores", ["database", "files", "export", "database files export"])
def test_every_store_gives_the_same_record(wiki, data, database, tmp_path, stores):
    if "database" in stores:
        save(database, WORK)
    if "files" in stores:
        write_lines(data / "storage/session/p/ses_loom.json", INFO)
        for each in WORK:
            name = each["info"]["id"]
            write_lines(data / f"storage/message/ses_loom/{name}.json", each["info"])
            for number, part in enumerate(each["parts"]):
                write_lines(data / f"storage/part/{name}/prt_{number}.json", part)
        assert "not a log" not in wiki.run("import", "--dry-run", data).stderr
    if "export" in stores:
        export = json.dumps({"info": INFO, "messages": WORK}, indent=2)
        wiki.run("import", write_lines(tmp_path / "export.json", export))
    record = imported(wiki)
    assert (record.source, record.title, record.kind) == ("OpenCode", "Warp", "interactive")
    assert spoken(record) == ["経糸は?", "Linen.", "**Dye?**", "> Dye?\n\nWoad"]
    assert deeds(wiki, record) == (["warp.py"], MADE)
    assert_lasts(wiki)


def test_undo_and_redo(wiki, database):
    messages = [message(1, "user", "Warp?"), message(2, "user", "Use silk.")]
    save(database, messages, {"messageID": "msg_2"})
    assert taken_back(imported(wiki)) == ["Use silk."]
    save(database, messages, minute=10)
    assert spoken(imported(wiki)) == ["Warp?", "Use silk."]


def test_release_2_goes_on_with_a_migrated_session(wiki, database):
    save(database, [message(1, "user", "Warp?")], minute=1)
    wiki.run("import")
    insert(database, "session_v2", "ses_loom", "/srv/loom", "Warp")
    state = {"status": "error", "input": {"path": "a.py"}, "error": {"message": "No file"}}
    content = [{"type": "text", "text": "Linen."}, {"type": "tool", "name": "edit", "state": state}]
    rows = [("user", {"text": "Warp?"}), ("assistant", {"content": content}), ("idle", {})]
    for minute, (kind, fields) in enumerate(rows, 1):
        fields["time"] = {"created": START + minute * 60_000}
        insert(database, "session_message", f"msg_{minute}", "ses_loom", kind, minute, 0, fields)
    failed = ("tool", "path: a.py\n\n→✗ No file")
    assert said(imported(wiki)) == [("user", "Warp?"), ("assistant", "Linen."), failed]


def test_a_fork_and_a_sub_agent_have_their_parent(wiki, tmp_path):
    sessions = [
        (INFO, WORK),
        (INFO | {"id": "ses_fork"}, [*WORK, message(5, "user", "Weft?")]),
        (INFO | {"id": "ses_sub", "parentID": "ses_loom"}, [message(3, "user", "Count")]),
    ]
    for info, messages in sessions:
        write_lines(tmp_path / f"logs/{info['id']}.json", {"info": info, "messages": messages})
    wiki.run("import", tmp_path / "logs")
    main, fork, child = (records(wiki)[info["id"]] for info, _ in sessions)
    assert (spoken(fork), fork.parent_id) == (["Weft?"], main.id)
    assert (child.kind, child.parent_id) == ("agent_work", main.id)


def test_a_damaged_row_is_counted_and_the_rest_is_read(wiki, database):
    save(database, [message(1, "user", "Warp?")])
    insert(database, "part", "prt_z", "msg_1", "ses_loom", 0, "{broken")
    assert "1 × broken line" in wiki.run("import").stderr
    assert spoken(records(wiki)["ses_loom"]) == ["Warp?"]
