"""The brief knows which project it is for, and tells a repeated failure once."""

import pytest

from coding import Clone, Coding
from reflecting import run, write


@pytest.fixture
def projects(wiki):
    for name, choice in (("loom", "SQLite for drafts"), ("kiln", "Redis for firings")):
        note = f"---\nproject: {name}\n---\n# Notes\n## Decisions\n- Use {choice}, to save work."
        wiki.add(f"{name}.md", note)
    wiki.add("own.md", "# Notes\n## Decisions\n- Use Gandi for domains, because it is cheap.")
    write(wiki, run("03-01", lesson="Cool the glaze slowly.", next_action="Fire.", project="kiln"))
    Coding(wiki, "a", cwd="/home/dev/loom").edit("a.py").commit("Wait for the reed").end()
    return wiki


def named(text):
    words = ("SQLite", "Redis", "Gandi", "glaze", "the reed")
    return {word for word in words if word in text}


def test_the_working_folder_names_the_project(projects, tmp_path, monkeypatch):
    clone = Clone(tmp_path / "checkout", remote="https://example.com/dev/loom.git")
    (clone.folder / "src").mkdir()
    monkeypatch.chdir(clone.folder / "src")
    assert named(projects.run("brief").stdout) == {"SQLite", "the reed"}
    assert named(projects.run("brief", "move firings from Redis").stdout) == set()
    assert named(projects.run("brief", "renew the Gandi domains").stdout) == {"Gandi"}
    assert named(projects.run("brief", "--project", "Kiln").stdout) == {"Redis", "glaze"}
    assert {"SQLite", "Redis"} <= named(projects.run("brief", "--project", "*").stdout)
    assert projects.rows("brief")[0]["project"] == "loom"


def test_an_unrecorded_checkout_gets_no_other_project_s_decisions(projects, tmp_path, monkeypatch):
    monkeypatch.chdir(Clone(tmp_path / "forge").folder)
    assert not named(projects.run("brief").stdout) & {"SQLite", "Redis"}
    monkeypatch.chdir(projects.root)
    assert {"SQLite", "Redis"} <= named(projects.run("brief").stdout)


def test_an_unknown_project_is_named_with_the_known_ones(projects):
    assert "kiln, loom" in projects.run("brief", "--project", "lom", code=1).stderr


@pytest.mark.parametrize(
    ("tries", "other"),
    [
        (
            [
                "Xに告知すれば売上が伸びる。",
                "ツイートで宣伝すると購入が増える。",
                "SNSで告知したら訪問が増える。",
            ],
            "メールで告知すれば売上が伸びる。",
        ),
        (
            [
                "Announcing on X will raise sales.",
                "Promoting on Twitter brings visitors.",
                "Advertising on social media would help.",
            ],
            "Announcing by newsletter will raise sales.",
        ),
    ],
)
def test_one_idea_in_three_wordings_is_one_repeated_failure(wiki, tries, other):
    write(wiki, *(run(f"03-0{n}", text, "refuted") for n, text in enumerate([*tries, other], 1)))
    for task in ((), (tries[2],)):
        repeated, *rest = wiki.rows("brief", *task)[0]["refuted"]
        assert repeated["count"] == 3 and all(text in repeated["text"] for text in tries)
        assert other not in repeated["text"] and all(line["count"] == 1 for line in rest)
