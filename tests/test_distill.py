"""`whywiki distill`, with a scripted command and a scripted server in the model's place."""

import json
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from conftest import session
from faults import FAULTS, assert_old_or_new, interruptions
from import_logs import ClaudeLog
from whywiki.distill import models

KEY = "sk-ant-api03-" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7" * 3
CHOICE = "Let's go with Quokka, because it needs no server."
RESULT = "I fixed the Quokka import, and all 12 tests pass."
WHY, WORK = "Quokka was chosen as it needs no server.", "All 12 Quokka tests pass."
REPLY = f"{WHY} [1]\n{WORK} [1]\nRedis needs no server. [1]\nIt went well."


@pytest.fixture
def wiki(wiki):
    wiki.configure(topics={"pin": ["Quokka"]})
    wiki.add("why.md", session(CHOICE, "Agreed.", tags="[Quokka, home]"))
    wiki.add("work.md", session("Mend it.", RESULT, tags="[Quokka]", record_kind="agent_work"))
    return wiki


@pytest.fixture
def script(tmp_path):
    """Make a command of some Python, which has the request in `prompt`."""

    def command(code=f"print({REPLY!r})"):
        head = "import sys, time\nsys.stdout.reconfigure(encoding='utf-8')\n"
        (file := tmp_path / "model.py").write_text(
            f"{head}prompt = sys.stdin.buffer.read().decode()\n{code}", "utf-8"
        )
        return "--command", shlex.join([sys.executable, file.as_posix()])

    return command


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(
        models, "time", SimpleNamespace(sleep=taken.append, monotonic=time.monotonic)
    )
    return taken


@pytest.fixture
def server():
    """Answers from `script`, a list of (status, headers, body), and then with REPLY."""
    state = SimpleNamespace(script=[], requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append((self.path, self.headers["Authorization"], body))
            good = 200, {}, json.dumps({"choices": [{"message": {"content": REPLY}}]})
            status, headers, text = state.script.pop(0) if state.script else good
            if not status:
                self.rfile.read()  # say nothing until the client gives up
                return
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.02,), daemon=True).start()
        state.url = f"http://127.0.0.1:{http.server_port}"
        state.options = "--endpoint", f"{state.url}/v1", "--model", "tiny"
        yield state
        http.shutdown()


def stored(wiki):
    return sorted((wiki.vault / "_generated/summaries").glob("*/*.json"))


def shown(wiki, url="topics/quokka/"):
    wiki.run("build")
    return wiki.page(url)


def test_cited_sentences_are_stored_and_shown_as_a_models(wiki, server):
    why, work = wiki.rows("distill", "quokka", *server.options)
    assert [row["sentences"] for row in (why, work)] == [
        [{"text": text, "cites": [1]}] for text in (WHY, WORK)
    ]
    assert [dropped["reason"] for dropped in why["dropped"]] == [
        "'12' is not in its source",
        "'Redis' is not in its source",
        "it cites nothing",
    ]
    asked_why, asked_work = (body["messages"][0]["content"] for *_, body in server.requests)
    assert CHOICE in asked_why and "what was decided" in asked_why and RESULT not in asked_why
    assert RESULT in asked_work and "what was decided" not in asked_work

    wiki.run("build", "--strict", "--markdown", wiki.root / "md")
    twin = (wiki.site / "topics/quokka/index.html.md").read_text("utf-8")
    assert f"{WHY} [\\[1\\]](../../{wiki.record('why.md')['url']}#q1)" in twin
    for page in (
        wiki.page("topics/quokka/"),
        twin,
        (wiki.root / "md/topics/quokka.md").read_text("utf-8"),
    ):
        assert WORK in page and "Written by tiny" in page and "Redis" not in page
    assert len(server.requests) == 2 and len(wiki.rows("list")) == 2


def test_the_size_comes_first_and_only_changed_sources_are_sent_again(wiki, server):
    assert "There is no default" in wiki.run("distill", code=2).stderr
    assert "No topic or period" in wiki.run("distill", "Nothing", "--dry-run", code=1).stderr
    size = wiki.run("distill", "--dry-run", *server.options).stderr
    assert size.startswith("Summaries to write: 4 (0 up to date)") and "tokens, to tiny at" in size
    assert not server.requests and not stored(wiki)

    assert len(wiki.rows("distill", "-n", 1, *server.options)) == 1
    assert len(wiki.rows("distill", *server.options)) == 3
    assert wiki.rows("distill", *server.options) == []
    later = "The Quokka export failed because the disk was full."
    wiki.add("more.md", session("Go on.", later, tags="[Quokka]", record_kind="agent_work"))
    assert WORK in (page := shown(wiki)) and page.count("have changed since") == 1
    assert [row["lens"] for row in wiki.rows("distill", *server.options)] == ["work", "work"]


@pytest.mark.parametrize("how", ["private", "filtered", "deleted", "edited", "commented", "masked"])
def test_a_summary_is_hidden_with_its_source(wiki, script, how):
    wiki.run("distill", *script())
    assert WHY in shown(wiki) and WHY in wiki.page("timeline/2026-04/")
    settings = {
        "filtered": {"publish": {"exclude": {"tag": "home"}}},
        "masked": {"mask": ["no server"]},
    }
    notes = {
        "private": session(CHOICE, "Agreed.", private="true"),
        "edited": session(CHOICE.replace("no server", "a server"), "Agreed.", tags="[Quokka]"),
        "commented": session(f"Hello. <private>{CHOICE}</private>", "Agreed.", tags="[Quokka]"),
    }
    if how in settings:
        wiki.configure(topics={"pin": ["Quokka"]}, **settings[how])
    elif how in notes:
        wiki.add("why.md", notes[how])
    else:
        (wiki.vault / "why.md").unlink()
    assert WORK in shown(wiki)
    assert not any(b"was chosen as" in f.read_bytes() for f in wiki.site.rglob("*") if f.is_file())


def test_a_summary_outlives_its_quotation_being_passed_over(wiki, script):
    wiki.run("distill", "Quokka", *script())
    # Under another kind the line is no longer selected, though the record still says it.
    wiki.add("work.md", session("Mend it.", RESULT, "Thanks.", tags="[Quokka]"))
    assert WORK in shown(wiki)


def test_nothing_secret_or_held_back_is_sent(wiki):
    wiki.add("why.md", session(f"Let's go with Quokka, because {KEY} works.", tags="[Quokka]"))
    wiki.configure(topics={"pin": ["Quokka"]}, publish={"exclude": {"kind": "agent_work"}})
    [row] = wiki.rows("distill", "Quokka", "--dry-run")
    assert "works" in row["prompt"] and KEY[13:25] not in row["prompt"]
    assert len(wiki.rows("distill", "Quokka", "--dry-run", "--unpublished")) == 2


def test_stored_files_are_masked_text_and_a_bad_one_is_named_and_kept(wiki, script):
    wiki.run("distill", "Quokka", *script())
    why, work = stored(wiki)
    edited = why.read_text("utf-8").replace(WHY, f"<img src=x> {KEY}")
    why.write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    for text, cause in (('{"version": 2}', "version 2"), ("{", "truncated"), ("[]", "Expected")):
        work.write_text(text)
        said = wiki.run("distill", "Quokka", "--force", "--dry-run").stderr
        assert "quokka.work.json" in said and cause in said and "to write: 1 " in said
    assert "quokka.work.json" in wiki.run("build").stderr
    page = wiki.page("topics/quokka/")
    assert "&lt;img src=x&gt;" in page and KEY[13:25] not in page


def test_a_reply_with_nothing_to_keep_is_not_asked_for_again_and_replaces_nothing(wiki, script):
    useless = script("print('I cannot help.')")
    assert [row["status"] for row in wiki.rows("distill", "Quokka", *useless)] == ["empty"] * 2
    assert wiki.rows("distill", "Quokka", *useless) == [] and "by a model" not in shown(wiki)
    wiki.run("distill", "Quokka", "--force", *script())
    wiki.run("distill", "Quokka", "--force", *script("print('I cannot help.')"))
    assert WHY in shown(wiki)


def test_rate_limits_timeouts_and_bad_replies_are_tried_again(wiki, server, pauses):
    server.script = [(429, {"Retry-After": "30"}, "slow down"), (0, {}, "")]
    rows = wiki.rows("distill", "Quokka", "-n", 1, "--timeout", 1, *server.options)
    assert [row["status"] for row in rows] == ["written"] and pauses == [30, 10]

    server.script = [(503, {}, ""), (200, {}, "<html>"), (200, {}, '{"choices": []}')]
    result = wiki.run("distill", *server.options, code=1)
    assert "Written: 2." in result.stderr and "Not done: 1" in result.stderr
    server.script = [(429, {"Retry-After": "3600"}, "")]
    assert "asks to wait 3600 s" in wiki.run("distill", *server.options, code=1).stderr


def test_the_key_goes_to_the_endpoint_alone(wiki, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another")
    wiki.run("distill", "-n", 1, *server.options)
    monkeypatch.setenv("WHYWIKI_API_KEY", "hunter22\n")
    monkeypatch.setenv("http_proxy", server.url)  # a proxied request would name the whole URL
    monkeypatch.setenv("no_proxy", "")
    server.script = [(302, {"Location": f"{server.url}/moved"}, ""), (401, {}, "hunter22 is bad")]
    assert "not followed" in wiki.run("distill", *server.options, code=1).stderr
    assert "401: … is bad" in wiki.run("distill", *server.options, code=1).stderr
    wiki.run("distill", "-n", 1, *server.options)
    assert [request[:2] for request in server.requests] == [
        ("/v1/chat/completions", key) for key in (None, *["Bearer hunter22"] * 3)
    ]
    assert not any("hunter22" in file.read_text("utf-8") for file in stored(wiki))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--command", "no-such-model -p"], "no program 'no-such-model'"),
        (["--command", "'open"], "No closing quotation"),
        (["--endpoint", "localhost/v1", "--model", "m"], "takes a URL"),
        (["--endpoint", "http://localhost:port/v1", "--model", "m"], "takes a URL"),
    ],
)
def test_a_slip_in_the_options_is_explained(wiki, options, message):
    assert message in wiki.run("distill", *options, code=1).stderr


def test_a_command_gets_recorded_text_on_stdin_alone(wiki, script, monkeypatch):
    monkeypatch.chdir(wiki.root)
    choice = "Let's go with Quokka, because it runs $(touch made) in a café."
    wiki.add("why.md", session(choice, tags="[Quokka]"))
    option, line = script("open('seen', 'w', encoding='utf-8').write(prompt); print(sys.argv[1:])")
    [row] = wiki.rows("distill", "Quokka", "-n", 1, option, f"{line} '$HOME' ';'")
    assert choice in (wiki.root / "seen").read_text("utf-8") and not (wiki.root / "made").exists()
    assert row["dropped"][0]["text"] == "['$HOME', ';']"


def test_a_command_that_keeps_failing_or_hangs_stops_the_run(wiki, script, pauses):
    result = wiki.run("distill", *script("sys.exit('usage limit reached')"), code=1)
    assert result.stdout.count("exited with 1: usage limit reached") == 3 and not stored(wiki)
    hanging = script("time.sleep(60)")
    result = wiki.run("distill", "-n", 1, "--timeout", 0.1, *hanging, code=1)
    assert "no answer in 0.1 s" in result.stdout


@pytest.mark.skipif(os.name == "nt", reason="sends a signal")
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_the_command_and_keeps_what_is_done(wiki, script, sent):
    code = "import os\nif 'finished' in prompt:\n"
    code += "  open('pid', 'w').write(str(os.getpid())); time.sleep(60)"
    command = [
        sys.executable,
        "-m",
        "whywiki",
        "distill",
        "-y",
        *script(f"{code}\nprint({REPLY!r})"),
    ]
    process = subprocess.Popen(
        command,
        cwd=wiki.root,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    pid = wiki.root / "pid"
    while process.poll() is None and not (pid.exists() and pid.read_text()):
        time.sleep(0.02)
    process.send_signal(sent)
    said = process.communicate()[1]
    assert process.returncode and "Not done: 3" in said and "Traceback" not in said
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
    assert len(wiki.rows("distill", *script())) == 3


@pytest.mark.parametrize("fault", FAULTS)
def test_a_crash_leaves_no_half_of_a_summary(wiki, server, fault):
    arguments = "distill", "Quokka", "-y", *server.options
    wiki.run("distill", "--dry-run")
    for old, new in interruptions(wiki, *arguments, fault=fault, points=2):
        assert_old_or_new(old, new, wiki.vault)
        wiki.run(*arguments)
        assert [file.read_bytes() for file in stored(wiki)] == [new[f] for f in stored(wiki)]


def test_the_session_that_an_agent_logs_for_a_request_is_no_record(wiki, tmp_path):
    prompt = wiki.rows("distill", "--dry-run")[0]["prompt"]
    for name, more in (("ours", ()), ("theirs", ("Why was that dropped?", "It had no citation."))):
        log = ClaudeLog(tmp_path / "logs", name, entrypoint="sdk-cli")
        log.talk(prompt, REPLY, *more).save()
    wiki.run("import", tmp_path / "logs")
    wiki.add("from another recorder.md", session(prompt, REPLY, source="Claude Code"))
    assert sorted(row["session_id"] or "" for row in wiki.rows("list")) == ["", "", "theirs"]
    assert len(list(wiki.vault.rglob("*.md"))) == 4
    assert "whywiki distill" in wiki.run("skipped").stdout
