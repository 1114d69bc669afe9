"""An installed whywiki, away from the checkout. These download packages, so `.ci/run` opts in."""

import os
import subprocess
import sys
import urllib.request

import pytest

from conftest import REPOSITORY
from import_logs import ClaudeLog
from pipelines import commit, git, run_pipeline, tool
from test_team import free_port, wait_for

pytestmark = pytest.mark.skipif(
    not os.environ.get("WHYWIKI_TEST_ALL"), reason="set WHYWIKI_TEST_ALL=1 to download packages"
)
# Taken before the scratch home is set up: installers read their settings from the real one.
INSTALLING = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}
PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def uv(folder, *arguments):
    subprocess.run([tool("uv"), "--quiet", *arguments], cwd=folder, env=INSTALLING, check=True)


def install(environment, *requirements):
    folder = environment.parent
    uv(folder, "venv", "--python", sys.executable, environment)
    pins = ["--constraints", REPOSITORY / "constraints.txt"]
    uv(folder, "pip", "install", "--python", environment, *pins, *requirements)
    return environment / PROGRAMS


@pytest.fixture(params=["wheel", "git"])
def source(request, tmp_path):
    if request.param == "git":
        return f"git+{REPOSITORY.as_uri()}"
    uv(tmp_path, "build", "--out-dir", tmp_path, REPOSITORY)  # by way of the source archive
    return next(tmp_path.glob("*.whl"))


def test_init_import_build_and_serve(source, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    programs, wiki = install(tmp_path / "venv", source), tmp_path / "wiki"
    wiki.mkdir()
    log = ClaudeLog(tmp_path / "logs").talk("織機を直す", "Mended.").save()
    for program, *arguments in (
        ["whywiki", "init"],
        ["whywiki", "import", log],
        ["mkdocs", "build", "--strict"],
    ):
        subprocess.run([programs / program, *arguments], cwd=wiki, check=True)
    [page] = wiki.glob("site/records/[0-9a-f][0-9a-f]*/index.html")
    assert "織機を直す" in page.read_text("utf-8")

    address = f"127.0.0.1:{(port := free_port())}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([programs / "mkdocs", "serve", "-a", address], cwd=wiki) as server:
        try:
            wait_for(port, server)
            with direct.open(f"http://{address}/records/{page.parent.name}/") as response:
                assert "織機を直す" in response.read().decode()
            for asset in wiki.glob("site/assets/whywiki/*"):
                with direct.open(f"http://{address}/assets/whywiki/{asset.name}") as response:
                    assert response.read() == asset.read_bytes()
            assert asset.stat().st_size
        finally:
            server.terminate()


def test_a_pipeline_installs_the_wheel_that_init_packed(tmp_path):
    start = tmp_path / "start"
    subprocess.run([sys.executable, "-m", "whywiki", "init", start, "--ci", "gitlab"], check=True)
    git(start, "init")
    commit(start)
    git(tmp_path, "clone", start, "checkout")
    # uv fetches the libraries, which is only quicker. The pipeline's pip installs whywiki.
    programs = install(tmp_path / "venv", "pip", "--requirements", REPOSITORY / "pyproject.toml")
    done = run_pipeline(
        tmp_path / "checkout", "gitlab", installing_into=programs, environment=INSTALLING
    )
    assert "| Records | 0 |" in done.stdout, done.stderr
    assert list(programs.glob("whywiki*")) and (tmp_path / "checkout/site/index.html").exists()
