"""Words planted in everything that is withheld reach no file, even after a build that held them."""

import gzip
import json
import re
import shlex
import sys

from conftest import Wiki, session
from test_cited import inflated

PLANTED = re.compile(rb"zanzi[a-z]+")
OFFER = "- **A. Poll {0}.** Simple.\n- **B. Use {0} webhooks.** Nothing idles.\n\nI recommend B."
# Stands in for a model: its summary repeats the quotations that hold a planted word.
PARROT = r"""
import re, sys
for number, words in re.findall(r"\[(\d+)\] \(.*?\) (.*zanzi.*)", sys.stdin.read()):
    print(words, f"[{number}]")
"""
FILTERS = {
    "exclude": {
        "kind": "dialogue",
        "source": "Gemini CLI",
        "author": "Mio",
        "project": "payroll",
        "tag": "hr",
        "path": "journal/",
        "to": "2025",
    }
}


def work(word, **fields):
    """A session that gives its word to a title, a tag, a topic, a decision and a backlink."""
    fields = {"source": "Claude Code", "session_id": word, "title": f"SQLite {word}"} | fields
    fields = {"tags": f"[{word}, sqlite]", "project": "loom", "see": '"[[open]]"'} | fields
    return session(f"How should {word} run?", OFFER.format(word), "Go with B.", "Done.", **fields)


def reflection(word, **fields):
    texts = {key: f"{word} {key}" for key in ("title", "hypothesis", "outcome", "lesson")}
    return json.dumps({"ts": "2026-04-08T09:00:00Z", "task_id": word, **texts, **fields}) + "\n"


def write_public(wiki, span, comment, more_reflections=""):
    for number in range(3):
        wiki.add(f"open{number}.md", work(f"shuttle{number}"))
    links = "[[closed]] ![[closed]] ![[closed#Plan]] [[journal/day]] ![[open.png]]"
    wiki.add("open.md", f"# Open\n\n{links}\n\nDecided: use SQLite{comment('zanzicomment')}.")
    wiki.add("open.png", b"pixels")
    prompt = f"Mend the{span('zanzititle')} loom"
    wiki.add(
        "chat.md", session(prompt, f"Mended{span('zanzispan')}.", note=f"a{span('zanzifield')}")
    )
    rule = f"Never weave at night{span('zanzirule')}"
    wiki.add("MEMORY.md", f"# Memory\n\n## Hard rules\n\n- {rule} (2026-04-01)\n")
    own = reflection("shuttle", lesson=f"Oil the loom{span('zanzilesson')}")
    wiki.add("reflections.jsonl", own + more_reflections)


def write_all(wiki, *, is_marked):
    private = {"private": "true"} if is_marked else {}
    head = "---\npublish: false\n---\n" if is_marked else ""
    write_public(
        wiki,
        lambda word: f"<private> {word}</private>" if is_marked else f" {word}",
        lambda word: f"%% {word}%%" if is_marked else f" {word}",
        reflection("zanzireflection", **private) + reflection("zanzifiltered", project="payroll"),
    )
    closed = "# zanzinote\n\n## Plan\n\nDecided: use zanzinote. [[open]] ![[a.png]] ![[a.svg]]"
    wiki.add("closed.md", head + closed)
    wiki.add("a.png", b"zanzipicture")
    wiki.add("a.svg", "<svg>a drawing</svg>")
    wiki.add("journal/day.md", "# zanzipath\n\n![[b.pdf]] [[open]]")
    wiki.add("b.pdf", b"zanzidocument")
    wiki.add("memory/2026-04-07.md", f"{head}- zanzidaily")
    skill = f"---\nname: zanziskill-perspective\ndescription: zanziskill\n{head[4:] or '---'}\n"
    wiki.add(
        "skills/weaver-perspective/SKILL.md", f"{skill}# zanziskill\n\n## Mental models\n\n- a"
    )
    for word, fields in {
        "zanziprivate": private,
        "zanzichild": {"parent_session": "zanziprivate"},
        "zanzikind": {"record_kind": "dialogue"},
        "zanzisource": {"source": "Gemini CLI"},
        "zanziauthor": {"author": "Mio"},
        "zanziproject": {"project": "payroll"},
        "zanziagent": {"parent_session": "zanziproject"},
        "zanzigrandchild": {"parent_session": "zanziagent", "date": "2026-09-01"},
        "zanzitag": {"tags": "hr/pay"},
        "zanzidate": {"date": "2025-12-31"},
    }.items():
        wiki.add(f"{word}.md", work(word, **fields))
    wiki.add("zanzibroken.md", b"\xff")


def published(wiki):
    wiki.run("build", "--strict", "--markdown", wiki.root / "md")
    wiki.run("export", wiki.root / "export")
    files = (
        file for folder in ("site", "md", "export") for file in (wiki.root / folder).rglob("*")
    )
    return {f.relative_to(wiki.root).as_posix(): f.read_bytes() for f in files if f.is_file()}


def unpacked(name, data):
    if name.endswith(".gz"):
        return gzip.decompress(data)
    return b"\n".join([data, *inflated(data)]) if name.startswith("site/search/data/") else data


def traces(files):
    """Each planted word, with a file that holds it."""
    return {
        word.decode(): name
        for name, data in files.items()
        for word in PLANTED.findall(f"{name} ".encode() + unpacked(name, data).lower())
    }


def test_nothing_withheld_leaves_a_trace(wiki, tmp_path):
    top = {"site_url": "https://example.com/wiki/"}
    wiki.configure(top)
    write_all(wiki, is_marked=False)
    wiki.run("distill", "sqlite", "--command", shlex.join([sys.executable, "-c", PARROT]))
    assert any(b"zanzi" in file.read_bytes() for file in wiki.vault.glob("_generated/*/*/*.json"))
    before = published(wiki)
    planted = {
        word.decode()
        for file in wiki.vault.rglob("*.*")
        for word in PLANTED.findall(file.read_bytes())
    }
    assert traces(before).keys() == planted
    for place in (
        "site/search/data/t",
        "site/decisions/feed.xml",
        "site/llms.txt",
        "md/",
        "export/",
    ):
        assert traces({name: data for name, data in before.items() if name.startswith(place)}), (
            place
        )

    wiki.configure(top, publish=FILTERS)
    write_all(wiki, is_marked=True)
    after = published(wiki)
    assert traces(after) == {}
    assert wiki.found("zanziauthor") == ["zanziauthor.md"]  # the owner still sees it

    # Nor does a count, a link or a posting differ from a vault that never had them.
    never = Wiki(tmp_path / "never")
    never.configure(top, publish=FILTERS)
    write_public(never, lambda _: "", lambda _: "")
    expected = published(never)
    assert [name for name in after | expected if after.get(name) != expected.get(name)] == []
