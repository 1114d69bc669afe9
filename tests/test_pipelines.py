"""`whywiki init --ci`, and the summary that its pipelines print."""

import subprocess
import zipfile

import pytest

from conftest import session
from pipelines import FILES, commit, git, init, pipeline, run_pipeline, tool

DECIDED = "Decided: use SQLite for the loans, because it needs no server."


@pytest.mark.parametrize("options", [[], ["--pages"]])
def test_actionlint_accepts_the_workflow(tmp_path, options):
    git(tmp_path, "init")
    init(tmp_path / "our wiki", "--ci", "github", *options)
    done = subprocess.run([tool("actionlint")], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_deploying_is_a_choice_and_takes_the_only_write_permissions(tmp_path):
    init(tmp_path, "--ci", "github")
    init(tmp_path, "--ci", "gitlab")
    workflow = pipeline(tmp_path, "github")
    assert {"push", "schedule"} <= workflow[True].keys()  # to PyYAML, `on` is a boolean
    assert workflow["permissions"] == {} and list(workflow["jobs"]) == ["build"]
    assert all("pages" not in (tmp_path / file).read_text().lower() for file in FILES.values())
    for host in FILES:
        assert "may be everyone" in init(tmp_path, "--ci", host, "--pages")
    assert {
        name: job["permissions"] for name, job in pipeline(tmp_path, "github")["jobs"].items()
    } == {
        "build": {"contents": "read"},
        "deploy": {"pages": "write", "id-token": "write"},
    }
    assert pipeline(tmp_path, "gitlab")["deploy-wiki"]["pages"] == {"publish": "site"}


@pytest.mark.parametrize("host", FILES)
def test_the_pipeline_of_an_existing_wiki_starts_as_an_allow_list(wiki, tmp_path, host):
    repository = wiki.root.parent
    git(repository, "init")
    wiki.add("a.md", session(DECIDED, project="loans"))
    settings = wiki.config.read_bytes()
    init(wiki.root, "--ci", host)
    assert wiki.config.read_bytes() == settings
    done = run_pipeline(repository, host)
    assert "No record is published" in done.stdout, done.stderr
    assert list(wiki.site.glob("records/????????????")) == []
    wiki.configure(publish={"include": {"project": "loans"}})
    assert "| Records | 1 | 1 | 0 | 0 |" in run_pipeline(repository, host).stdout
    (wiki.root / "docs/a.md").write_text("[broken](nowhere.md)")
    assert run_pipeline(repository, host).returncode != 0


@pytest.mark.parametrize("is_outside", [True, False])
def test_a_vault_that_git_does_not_carry_is_shared_by_export(wiki, tmp_path, is_outside):
    root = tmp_path / "own"
    init(root, *["--vault", wiki.vault] * is_outside)
    assert "content/shared" in init(root, "--ci", "github").replace("\\", "/")
    git(root, "init")
    commit(root)
    git(tmp_path, "clone", root, "checkout")
    done = run_pipeline(tmp_path / "checkout", "github")
    assert done.returncode == 0, done.stderr
    assert "| Records | 0 |" in (tmp_path / "checkout.summary").read_text()


def test_no_one_elses_pipeline_is_replaced(tmp_path):
    (tmp_path / FILES["gitlab"]).write_text("test: {script: [make]}\n")
    assert '"/.whywiki-ci/gitlab.yml"' in init(tmp_path, "--ci", "gitlab")
    assert list(pipeline(tmp_path, "gitlab")) == ["test"]
    init(tmp_path, "--ci", "github")
    file = tmp_path / FILES["github"]
    file.write_text(edited := file.read_text().replace("17 19", "0 3"))
    assert "left as it is" in init(tmp_path, "--ci", "github", "--pages")
    assert file.read_text() == edited


def test_a_workflow_with_the_older_pages_actions_is_renewed(tmp_path):
    init(tmp_path, "--ci", "github", "--pages")
    file = tmp_path / ".github/workflows/whywiki.yml"
    current = file.read_text()
    older = current.replace("pages@v5", "pages@v4").replace(
        "pages-artifact@v5", "pages-artifact@v4"
    )
    assert older != current
    file.write_text(older)
    init(tmp_path, "--ci", "github", "--pages")
    assert file.read_text() == current


def test_whywiki_is_never_installed_by_its_name(tmp_path):
    init(tmp_path, "--ci", "github")
    requirements = tmp_path / ".whywiki-ci/requirements.txt"
    with zipfile.ZipFile(tmp_path / requirements.read_text().splitlines()[-1]) as wheel:
        assert "whywiki/site/assets/whywiki.css" in wheel.namelist()
    requirements.write_text(requirements.read_text() + "mkdocs-redirects\n")
    url = "git+https://example.com/whywiki.git@v1.0"
    init(tmp_path, "--ci", "github", "--install-from", url)
    init(tmp_path, "--ci", "github")
    assert requirements.read_text().splitlines()[1:] == ["mkdocs-redirects", f"whywiki @ {url}"]
    assert list(requirements.parent.glob("*.whl")) == []
    for source in ("whywiki", "git+https://aki:hunter22@example.com/w.git", f"{url}\n--pre"):
        init(tmp_path / "new", "--ci", "github", "--install-from", source, code=1)
    assert not (tmp_path / "new").exists()


def test_the_summary_counts_changes_and_names_nothing_withheld(wiki):
    wiki.add("a.md", session("zanzibar"))
    wiki.add("b.md", session("b", "one"))
    wiki.run("changes")
    wiki.add("a.md", session("zanzibar", private="true"))
    wiki.add("b.md", session("b", "two"))
    wiki.add("c.md", f"# <b>Loans</b>\n\n{DECIDED}")
    summary = wiki.run("changes").stdout
    assert "| Records | 2 | 1 | 1 | 1 |\n| Decisions | 1 | 1 | 0 | 0 |" in summary
    assert "SQLite" in summary and "<b>" not in summary and "zanzibar" not in summary
    assert [row["new"] for row in wiki.rows("changes")] == [[], []]


def test_an_emptied_vault_stops_the_pipeline_before_it_deploys(wiki):
    note = wiki.add("a.md", session("a"))
    wiki.run("changes")
    note.unlink()
    assert "no records" in wiki.run("changes", code=1).stderr
