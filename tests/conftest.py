import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import settings
from playwright.sync_api import sync_playwright

from whywiki.cli import whywiki

REPOSITORY = Path(__file__).parent.parent

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """No test may see the machine's own agent logs or settings."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
    monkeypatch.setenv("CODEX_HOME", str(home / ".codex"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / ".local/share"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "AppData"))
    for name in (
        *("APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "COPILOT_HOME", "OPENCODE_DB"),
        *("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"),
        "GEMINI_CLI_HOME",
        "OPENCLAW_STATE_DIR",
        "SECOND_BRAIN_DIR",
        "RECORD_KIND",
        "WHYWIKI_ALLOW_LIST",
        "WHYWIKI_VAULT",
    ):
        monkeypatch.delenv(name, raising=False)
    return home


def session(*messages, **fields):
    """A note in the `## Q1` layout. Messages alternate between the two sides."""
    fields = {"date": "2026-04-08", "source": "ChatGPT", **fields}
    head = "".join(f"{key}: {value}\n" for key, value in fields.items() if value is not None)
    turns = (f"## {'QA'[n % 2]}{n // 2 + 1}\n{text}\n\n" for n, text in enumerate(messages))
    return f"---\n{head}---\n\n" + "".join(turns)


class Wiki:
    """A wiki in a scratch folder, driven as a user drives it."""

    def __init__(self, root):
        self.root, self.vault, self.site = root, root / "vault", root / "site"
        self.config = root / "mkdocs.yml"
        self.vault.mkdir(parents=True)
        (root / "docs").mkdir()
        self.configure()

    def configure(self, top=None, **options):
        plugins = [{"whywiki": {"vault": "vault", **options}}]
        config = {"site_name": "Test", "theme": {"name": "material"}, "plugins": plugins}
        self.config.write_text(yaml.safe_dump(config | (top or {})), encoding="utf-8")

    def add(self, path, text):
        file = self.vault / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def run(self, *args, stdin=None, code=0):
        arguments = ["-f", str(self.config), *map(str, args)]
        result = CliRunner().invoke(whywiki, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def rows(self, *args, stdin=None):
        output = self.run(args[0], "--json", *args[1:], stdin=stdin).stdout
        return [json.loads(line) for line in output.splitlines()]

    def record(self, path):
        [listed] = [row for row in self.rows("list") if row["path"] == path]
        return self.rows("show", listed["id"])[0]

    def found(self, query, *options):
        hits = self.rows("search", "-n", "100", *options, "--", query)[0]["hits"]
        return [hit["path"] for hit in hits]

    def mkdocs(self, *args):
        command = [sys.executable, "-m", "mkdocs", *args]
        return subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")

    def page(self, url):
        return (self.site / url / "index.html").read_text(encoding="utf-8")


@pytest.fixture
def wiki(tmp_path):
    return Wiki(tmp_path / "wiki")


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """The repository's own wiki, built as its README says."""
    root = tmp_path_factory.mktemp("example")
    for folder in ("content", "overrides"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    shutil.copy(REPOSITORY / "mkdocs.yml", root)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=root, check=True)
    return root / "site"


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip(
            "Chromium not found. Install it (apt-get install chromium), or set CHROMIUM to the "
            "path of Chromium or Chrome."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(site):
    """Serve a built site under a sub-path, and yield its address."""
    handler = functools.partial(_QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


@pytest.fixture
def visit(browser):
    """Open a built site under a sub-path. A script error or a call to another host fails."""
    faults = []
    with contextlib.ExitStack() as stack:

        def open_page(site, url="", **options):
            base = stack.enter_context(serving(site))
            page = stack.enter_context(browser.new_context(base_url=base, **options)).new_page()
            page.set_default_timeout(10_000)
            page.on("pageerror", faults.append)
            page.on("dialog", faults.append)
            page.route(
                lambda address: not address.startswith(base),
                lambda route: (faults.append(route.request.url), route.abort()),
            )
            page.goto(url)
            return page

        yield open_page
    assert faults == []
