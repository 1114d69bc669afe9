"""What is read from tool calls, and that nothing else of them is published."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whywiki.model import Check, Commit, Facts, PullRequest, Record, Turn
from whywiki.vault.calls.facts import add_facts
from whywiki.vault.calls.layout import answered, cut
from whywiki.vault.calls.stored import read_stored, stored_facts
from whywiki.vault.checkouts import Checkout

HEREDOC = 'git commit -m "$(cat <<\'EOF\'\nUse linen\n\nWool "sags".\n\n→ it\'s final\nEOF\n)"'
LINEN = Commit("Use linen", 'Wool "sags".\n\n→ it\'s final', "1a2b3c4")
REPORTED = "[main 1a2b3c4] Use linen\n 1 file changed"
URL = "https://github.com/weavers/loom/pull/7"


def facts_of(*calls):
    turns = [Turn("tool", text, label=tool) for tool, text in calls]
    properties = {"cwd": ["/srv/loom"], "project": ["loom"]}
    add_facts(Record(id="r", shown_path="", title="", turns=turns, properties=properties))
    return turns[0].facts


def shell(command, output="", succeeded=True):
    return facts_of(("Bash", answered(f"command: {command}\ntimeout: 5", output, succeeded)))


@pytest.mark.parametrize(
    ("command", "output", "succeeded", "commits"),
    [
        (f"git add -A && {HEREDOC}", REPORTED, True, [LINEN]),
        (HEREDOC, REPORTED, None, [LINEN]),
        (f"{HEREDOC} && git push", f"Exit code 1\n{REPORTED}\nrejected", False, [LINEN]),
        (HEREDOC, "Exit code 1\nhook failed", False, []),
        (HEREDOC, "", None, []),
        ("git commit -qm 'Use linen' -m 'It lasts'", "", True, [Commit("Use linen", "It lasts")]),
        ("git commit -qm 'Use linen'; echo done", "done", True, []),
        ("git commit -qm 'Use linen' || true", "", True, []),
        ("git commit -m 'Use linen' 2>&1 | tail -1", "hook failed", True, []),
        ("git commit --dry-run -m 'Use linen'", "", True, []),
        ("git commit -q -m \"$MESSAGE\"", "", True, []),
        ("echo git commit -m 'Use linen'", "git commit -m Use linen", True, []),
        ("grep 'git commit' log.txt", REPORTED, True, []),
        ("git commit -qm 麻にする; git log --oneline", "1a2b3c4 麻にする", True,
         [Commit("麻にする", sha="1a2b3c4")]),
        ("git -C warp commit -F - <<'M'\nUse linen\n\nIt lasts\nM", REPORTED, True,
         [Commit("Use linen", "It lasts", "1a2b3c4")]),
        ("sudo sh -c 'git commit -m \"Use linen\"'", "", True, [Commit("Use linen")]),
        ("git commit --amend -C HEAD", REPORTED, True, [Commit("Use linen", "", "1a2b3c4", True)]),
    ],
)  # fmt: skip
def test_a_commit_needs_evidence(command, output, succeeded, commits):
    assert shell(command, output, succeeded).commits == commits


def test_a_message_that_was_cut_takes_in_no_output():
    command = cut("command: " + HEREDOC.replace("sags", "sags " * 900), 2000)
    [commit] = facts_of(("Bash", answered(command, f'{REPORTED}\nEOF\n)" hunter', None))).commits
    assert commit.body.startswith('Wool "sags')
    assert "hunter" not in commit.body


def test_a_cut_keeps_the_line_that_proves_a_commit():
    assert shell(HEREDOC, cut("checking\n" * 900 + REPORTED, 2000)).commits == [LINEN]


def test_a_command_that_ends_during_a_later_call():
    running = "Wall time: 1 seconds\nProcess running with session ID 41\nOutput:"
    ended = f"Wall time: 9 seconds\nProcess exited with code 0\nOutput:\n{REPORTED}"
    start = "exec_command", answered("cmd: git commit -m 'Use linen'\nworkdir: .", running, None)
    assert facts_of(start) == Facts()
    facts = facts_of(start, ("write_stdin", answered("session_id: 41\nchars: ", ended, None)))
    assert facts == Facts(True, commits=[Commit("Use linen", sha="1a2b3c4")])


def test_a_pull_request_needs_its_address():
    command = "cat > b.md <<'E'\nIt lasts\nE\ngh pr create --title='Use linen' --body-file b.md"
    assert shell(command, URL).pull_requests == [PullRequest("Use linen", "It lasts", URL)]
    assert shell(command, f"a pull request already exists:\n{URL}", False).pull_requests == []
    assert shell(command, "aborted", False).pull_requests == []
    call = answered("title: Use linen\nbody: It lasts\nbase: main", f'{{"url": "{URL}"}}', True)
    facts = facts_of(("mcp__github__create_pull_request", call))
    assert facts.pull_requests == [PullRequest("Use linen", "It lasts", URL)]


@pytest.mark.parametrize(
    ("command", "output", "succeeded", "checks"),
    [
        ("cd warp && uv run pytest -q", "", True, [Check("tests", True)]),
        ("npm run lint && npm test", "", True, [Check("lint", True), Check("tests", True)]),
        ("cargo test", "Exit code 101", False, [Check("tests", False)]),
        ("npm run lint && npm test", "Exit code 1", False, []),
        ("pytest 2>&1 | tail -1", "1 failed, 4 passed in 0.2s", True, [Check("tests", False)]),
        ("pytest 2>&1 | tail -1", "5 passed in 0.2s", True, [Check("tests", True)]),
        ("mypy | head", "error: x", True, []),
        ("pytest", "Exit code 127\npytest: command not found", False, []),
        ("pytest", "The user doesn't want to proceed", False, []),
        ("pytest", "Command running in background with ID: b1", True, []),
        ("pip install pytest", "", True, []),
        ("test -f warp.py", "", True, []),
        ("pytest --version", "", True, []),
    ],
)
def test_a_verdict_is_given_only_where_it_is_certain(command, output, succeeded, checks):
    assert shell(command, output, succeeded).checks == checks


def test_an_edit_counts_if_it_succeeded():
    edit = "file_path: /srv/loom/src/warp.py\nold_string: a\nnew_string: b"
    assert facts_of(("Edit", answered(edit, "", True))).files == ["src/warp.py"]
    assert facts_of(("Edit", answered(edit, "The file x has been updated", None))).files
    assert not facts_of(("Edit", answered(edit, "<tool_use_error>no", None))).files
    assert not facts_of(("Edit", edit)).files
    assert not facts_of(("Read", answered(edit, "", True))).files
    patch = "*** Begin Patch\n*** Update File: a.py\n*** Add File: /tmp/b.py\n*** End Patch"
    applied = "Success. Updated the following files:\nM a.py\nD c.py"
    assert facts_of(("apply_patch", answered(patch, applied, None))).files == ["a.py", "c.py"]


@pytest.mark.parametrize(
    ("cwd", "path", "relative"),
    [
        ("/srv/loom/web", "/srv/loom/api/a.py", "api/a.py"),
        ("/srv/loom/web", "a.py", "web/a.py"),
        ("/srv/loom", "/srv/loom/.claude/worktrees/x/a.py", "a.py"),
        ("/srv/loom", "/srv/loom.worktrees/x/a.py", "a.py"),
        ("C:\\code\\loom", "C:\\code\\loom\\src\\a.py", "src/a.py"),
        ("/srv/loom", "/srv/payroll/a.py", None),
        ("/srv/loom", "../payroll/a.py", None),
        ("/home/ren", "/home/ren/diary.md", None),
        (None, "/srv/loom/a.py", None),
    ],
)
def test_a_file_is_named_from_the_repositorys_top(cwd, path, relative):
    assert Checkout(cwd, "loom").relative(path) == relative


_LINES = st.lists(st.sampled_from(["", "a", "  | b", "edited: c", "commit -: d", "麻"]), max_size=5)


@given(_LINES, st.sampled_from([True, False, None]))
def test_stored_facts_read_back_the_same(lines, succeeded):
    body = "\n".join(lines).strip()
    commits = [Commit("fix: a", body, "1a2b3c4"), Commit("b")]
    requests = [PullRequest("", body, URL)]
    facts = Facts(succeeded, ["a b.py"], commits, requests, [Check("lint", False)])
    assert read_stored(stored_facts(facts)) == facts
