"""What Codex's apps add to a rollout: wrappers, directives, dialogs, names and reverts."""

import json
import zipfile

import pytest

from conftest import session
from import_logs import ClaudeLog, imported, labelled, records, spoken, write_lines
from test_sources_codex import exchange, item, line, meta

THREAD, SECOND, THIRD = (f"01a00000-0000-7000-8000-00000000000{n}" for n in "abc")


def rollout(home, day, turns, *, own=None, base=None):
    """Each entry has its own second. A base is the id of a rollout and how much of it is kept."""
    fields = (
        {"history_base": {"thread_id": base[0], "end_ordinal_exclusive": base[1]}} if base else {}
    )
    entries = [meta(id=THREAD, **fields)]
    for prompt in turns:
        entries += exchange(prompt, prompt, f"{prompt} fired.")
    for number, entry in enumerate(entries):
        entry["timestamp"] = f"2026-03-0{day}T10:00:{number:02}Z"
        entry["ordinal"] = number + (base[1] if base else 0)
    name = f"rollout-2026-03-0{day}T10-00-00-{THREAD}{f'_{own}' if own else ''}.jsonl"
    return write_lines(home / f"sessions/2026/03/0{day}" / name, *entries)


@pytest.mark.parametrize("way", ["together", "in order", "backwards", "zip"])
def test_a_revert_takes_back_turns_of_the_earlier_file(wiki, tmp_path, way):
    home = tmp_path / "codex"
    files = [
        rollout(home, 1, ["Bisque", "Raku"]),
        rollout(home, 2, ["Salt", "Soda"], own=SECOND, base=(THREAD, 6)),
        rollout(home, 3, ["Wood"], own=THIRD, base=(SECOND, 12)),
    ]
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for file in files:
            archive.write(file, file.name)
    ways = {"together": [home], "in order": files, "backwards": files[::-1]}
    for path in ways.get(way, [tmp_path / "all.zip"]):
        assert "passed over" not in wiki.run("import", path).stderr
    [record] = records(wiki).values()
    assert spoken(record)[::2] == ["Bisque", "Salt", "Wood"]
    assert [text for _, _, text in labelled(record)][::2] == ["Raku", "Soda"]
    assert record.parent_id is None
    assert record.title == "Bisque"


def test_a_revert_to_the_start_has_no_base(wiki, tmp_path):
    files = rollout(tmp_path, 1, ["Bisque"]), rollout(tmp_path, 2, ["Salt"], own=SECOND)
    record = imported(wiki, *files)
    assert (record.title, spoken(record)) == ("Salt", ["Salt", "Salt fired."])


def test_a_revert_without_its_base_is_reported(wiki, tmp_path):
    file = rollout(tmp_path / "codex", 2, ["Salt"], own=SECOND, base=(THREAD, 6))
    assert "revert of a rollout that is not beside this one" in wiki.run("import", file).stderr


def test_the_latest_name_in_the_index_is_the_title(wiki, tmp_path):
    home = tmp_path / "codex"
    rollout(home, 1, ["Bisque"])
    names = [{"id": THREAD, "thread_name": name} for name in ("Kiln", "窯の計画")]
    write_lines(home / "session_index.jsonl", names[0])
    assert "session_index" not in wiki.run("import", home).stderr
    write_lines(home / "session_index.jsonl", names[0], "broken\n", names[1])
    assert imported(wiki, home).title == "窯の計画"


def test_a_paste_in_a_private_span_stays_in_it(wiki, tmp_path):
    prompt = 'Sum up <private>this: <pasted_content id="1">Quillon</pasted_content></private>'
    record = imported(wiki, ClaudeLog(tmp_path).talk(prompt, "Done.").save())
    assert spoken(record)[0].startswith("Sum up")
    assert "Quillon" not in repr(record.turns)


def test_a_long_paste_is_read_from_beside_the_rollout(wiki, tmp_path):
    paste = write_lines(tmp_path / f"attachments/{SECOND}/Pasted text.txt", "窯の記録\n最後の行")
    prompt = f'# Files pasted by the user:\n\n## "窯": {paste}\n\n## My request:\nRead this'
    record = imported(wiki, rollout(tmp_path, 1, [prompt]))
    assert record.title == "Read this"
    assert labelled(record)[-1] == ("user", "Pasted", "窯の記録\n最後の行")


def test_an_asynchronous_dialog_is_a_decision(wiki, tmp_path):
    question = {"title": "Which kiln controller should we use?", "options": ["Orton", "Bartlett"]}
    shown = {"type": "AgentMessage", "content": [{"text": "Which?"}], "questions": [question]}
    given = json.dumps([{"question": question["title"], "answer": "Bartlett"}])
    reply = f"<send_user_message_question_reply>\n{given}\n</send_user_message_question_reply>"
    call = {"name": "request_user_input_async", "arguments": json.dumps({"questions": [question]})}
    file = write_lines(
        tmp_path / "r.jsonl",
        meta(),
        *exchange("t1", "Wire the kiln", "Looking."),
        line("response_item", type="function_call", call_id="c", **call),
        line("event_msg", type="item_completed", item=shown),
        line("response_item", type="function_call_output", call_id="c", output='{"accepted":true}'),
        item("assistant", "Meanwhile I will read the manual."),
        line("token_usage_record", usage={}),
        line("retained_context", type="verified_answer"),
        *exchange("t1", reply, "Wired."),
    )
    assert "passed over" not in wiki.run("import", file).stderr
    record = records(wiki)["kiln-1"]
    assert labelled(record) == [
        ("assistant", "Question", f"**{question['title']}**\n\n- **Orton**\n- **Bartlett**"),
        ("user", "Answer", f"> {question['title']}\n\nBartlett"),
    ]
    assert len(record.turns) == 6
    [decision] = wiki.rows("decisions")
    assert "Bartlett" in decision["title"]


@pytest.mark.parametrize(
    ("wrapper", "material"),
    [
        (
            "\n# Files mentioned by the user:\n\n## a b.png: /tmp/a b.png\n\n## My request:",
            "`a b.png`",
        ),
        (
            '# Files pasted by the user:\n\n## "x: y": C:\\in/p.txt\n\n## My request for Codex:',
            "`p.txt`",
        ),
        ("# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request:", None),
        ("# Selected text:\n\nCone 6\n\n## My request:", "# Selected text:\n\nCone 6"),
    ],
)
def test_the_request_is_the_title(wiki, tmp_path, wrapper, material):
    prompt = f"{wrapper}\n釉薬を直して\n"
    record = imported(wiki, write_lines(tmp_path / "r.jsonl", meta(), *exchange("t", prompt, "済")))
    wiki.add(
        "old.md",
        session(prompt, "Done.", source="Codex", title=repr(wrapper.strip().split("\n")[0])),
    )
    for each in (record, records(wiki)["old.md"]):
        assert each.title == "釉薬を直して"
        assert spoken(each)[:-1] == list(filter(None, ["釉薬を直して", material]))
        assert len({turn.anchor for turn in each.turns}) == len(each.turns)


@pytest.mark.parametrize("closing", ["</pasted_content>", '</pasted_content id="7f">'])
def test_a_paste_in_claude_code_is_no_title_and_no_decision(wiki, tmp_path, closing):
    pasted = "We decided to use linen for the warp, because it is strong.\n```"
    paste = f'<pasted_content id="7f">\n{pasted}\n{closing}'
    log = ClaudeLog(tmp_path).talk(f"{paste}\n{paste}\nTranslate these", "Done.")
    record = imported(wiki, log.save())
    assert (record.title, spoken(record)[0]) == ("Translate these", "Translate these")
    assert labelled(record) == [("user", "Pasted", pasted)] * 2
    assert wiki.rows("decisions") == []


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('Made :codex-file-citation{path="C:\\out\\a b.pdf" purpose="output"}.', "Made `a b.pdf`."),
        ('Ok.\n\n::git-stage{cwd="C:\\k\\"}\n::git-commit{cwd="/k"} ::git-push{cwd="/k"}', "Ok."),
        (
            '::git-create-pr{url="https://example.org/1" isDraft=true}',
            "[https://example.org/1](https://example.org/1)",
        ),
        (
            '::code-comment{title="Off by one" body="Use \\"x}\\" here." file="/k/a.py" start=3}',
            '- Off by one: Use "x}" here. (`a.py`, line 3)',
        ),
        (
            "Ok.\n<oai-mem-citation>\n<citation_entries>x</citation_entries></oai-mem-citation>",
            "Ok.",
        ),
        ('Write `::git-commit{cwd="/k"}`:\n```\n::git-push{}\n```\na::first-line{x}', None),
    ],
)
def test_directives_leave_only_their_words(wiki, tmp_path, written, shown):
    record = imported(
        wiki, write_lines(tmp_path / "r.jsonl", meta(), *exchange("t", "Go", written))
    )
    wiki.add("old.md", session("Again", written, source="Codex"))
    assert spoken(record)[1:] == spoken(records(wiki)["old.md"])[1:] == [shown or written]
