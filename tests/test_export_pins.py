"""`export` and the whywiki that the destination's pipeline installs."""

import re
import shlex
import zipfile

import pytest

from conftest import session
from import_logs import ClaudeLog
from pipelines import git, init, pipeline
from whywiki.starter.source import EXPORT_VERSION_FILE


@pytest.fixture
def laptop(wiki):
    wiki.configure(publish={"text": "cited"})
    wiki.add("a.md", session("Decision: use SQLite because it needs no server.", "OK."))
    return wiki


def make_wheel_old(team, version):
    """Version 0.2.0 packed its own code under whatever name its metadata gave."""
    [wheel] = (team / ".whywiki-ci").glob("*.whl")
    with zipfile.ZipFile(wheel) as packed:
        files = {n: packed.read(n) for n in packed.namelist() if n != EXPORT_VERSION_FILE}
    wheel.unlink()
    old = wheel.with_name(f"whywiki-{version}-py3-none-any.whl")
    with zipfile.ZipFile(old, "w") as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    requirements = wheel.with_name("requirements.txt")
    requirements.write_text(requirements.read_text().replace(wheel.name, old.name))


def refused_then_mended(laptop, folder):
    message = laptop.run("export", folder, code=1).output
    assert "findings" in message
    assert not folder.exists()
    init(*shlex.split(re.search(r"(?m)^  whywiki init (.*)", message)[1]))
    laptop.run("export", folder)
    assert list(folder.glob("*.md"))


@pytest.mark.parametrize("version", ["0.2.0", "0.3.0"])
@pytest.mark.parametrize(("host", "job"), [("github", "deploy"), ("gitlab", "deploy-wiki")])
def test_an_old_wheel_is_refused_and_the_named_command_mends_it(
    laptop, tmp_path, version, host, job
):
    team = tmp_path / "team wiki"
    init(team, "--ci", host, "--pages")
    make_wheel_old(team, version)
    refused_then_mended(laptop, team / "content/vault/aki")
    jobs = pipeline(team, host)
    assert job in jobs.get("jobs", jobs)


@pytest.mark.parametrize(
    "line",
    [
        "whywiki @ git+https://example.com/whywiki.git@v0.2.0",
        "whywiki @ https://example.com/whywiki-0.2.0-py3-none-any.whl#sha256=00",
        "whywiki @ git+https://example.com/whywiki.git@main",
        "whywiki@git+ssh://git@10.0.0.1/tools/wiki.git@1234567  # ours",
        "git+https://example.com/whywiki.git",
        "whywiki==0.2",
    ],
)
def test_an_old_or_unknown_source_is_refused(laptop, tmp_path, line):
    init(team := tmp_path / "team", "--ci", "github")
    (team / ".whywiki-ci/requirements.txt").write_bytes(f"\ufeff{line}\r\n".encode())
    refused_then_mended(laptop, team / "content/vault/aki")


@pytest.mark.parametrize("tag", ["v0.3.0", "0.10.1", "v1.0"])
def test_a_recent_tag_is_accepted(laptop, tmp_path, tag):
    source = f"git+https://example.com/whywiki.git@{tag}"
    init(team := tmp_path / "team", "--ci", "github", "--install-from", source)
    laptop.run("export", team / "content/vault/aki")
    assert not (team / ".whywiki-ci/constraints.txt").exists()


def test_a_branch_is_accepted_once_the_pipeline_insists_on_the_version(laptop, tmp_path):
    init(team := tmp_path / "team", "--ci", "github")
    line = "whywiki @ git+https://example.com/whywiki.git@main"
    (requirements := team / ".whywiki-ci/requirements.txt").write_text(f"{line}\n")
    laptop.run("export", team / "content/vault/aki", "--dry-run", code=1)
    init(team, "--ci", "github")
    assert requirements.read_text().splitlines()[1:] == ["-c constraints.txt", line]
    assert requirements.with_name("constraints.txt").read_text() == "whywiki>=0.3.0\n"
    laptop.run("export", team / "content/vault/aki")


def test_a_wiki_beside_its_vault_is_found(laptop, tmp_path):
    git(tmp_path, "init", team := tmp_path / "team")
    init(team / "wiki", "--vault", team / "records", "--ci", "github")
    make_wheel_old(team / "wiki", "0.2.0")
    refused_then_mended(laptop, team / "records/aki")


@pytest.mark.parametrize("content", ["corrections", "the facts of tool calls"])
def test_corrections_and_facts_need_the_upgrade_too(laptop, tmp_path, content):
    init(team := tmp_path / "team", "--ci", "github")
    make_wheel_old(team, "0.2.0")
    laptop.configure()
    if content == "corrections":
        [decision] = laptop.rows("decisions")
        (laptop.root / "decisions.yml").write_text(f"- hide: {decision['id']}\n")
    else:
        log = ClaudeLog(tmp_path).talk("Commit it").call("Bash", command='git commit -m "Lend"')
        laptop.run("import", log.result("[main abc1234] Lend").save())
    assert content in laptop.run("export", team / "content/vault/aki", code=1).output


def test_what_an_old_version_reads_is_not_refused(laptop, tmp_path):
    init(team := tmp_path / "team", "--ci", "github")
    make_wheel_old(team, "0.2.0")
    laptop.configure()
    laptop.run("export", team / "content/vault/aki")
    assert list((team / "content/vault/aki").glob("*.md"))
