"""llms.txt, the twins of compiled pages, and the Markdown wiki."""

import re
import shutil
from collections import Counter
from functools import cache
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conftest import REPOSITORY, session
from whywiki.site.pages.page import Item, Link, Page, Section
from whywiki.site.render.markdown_page import PageWriter

GFM = MarkdownIt().enable(["table", "strikethrough"])
DECIDED = (
    "Which store?",
    "I recommend Quokka, as it needs no server.",
    "Let's go with Quokka.",
    "Done.",
)


def tokens(file):
    return GFM.parse(re.sub(r"\A---\n.*?\n---\n", "", file.read_text("utf-8"), flags=re.S))


def links(file):
    inline = (child for token in tokens(file) for child in token.children or ())
    found = (child.attrs["href"] for child in inline if child.type == "link_open")
    return [unquote(address) for address in found if not re.match("https?:|mailto:", address)]


def anchors(file):
    """Those that lead to one heading under GitHub's rule and under Obsidian's."""
    parsed, github, obsidian, seen = tokens(file), {}, {}, Counter()
    for number, token in enumerate(parsed):
        if token.type == "heading_open":
            text = "".join(child.content for child in parsed[number + 1].children).lower()
            slug = re.sub(r"[^\w -]", "", text).replace(" ", "-")
            github.setdefault(f"{slug}-{seen[slug]}" if seen[slug] else slug, number)
            seen[slug] += 1
            obsidian.setdefault(" ".join(re.sub(r"[!-,./:-@[-^`{-~]", " ", text).split()), number)
    shared = (name for name, number in github.items() if obsidian.get(name) == number)
    return {name for name in shared if not parsed[github[name]].level}  # not in a quoted message


def follow_links(folder, start="index.md"):
    """Check each link and anchor. Return the files that `start` leads to, and how many links."""
    anchors_of, pending = cache(anchors), [(folder / start).resolve()]
    reached, count = set(pending), 0
    for file in pending:
        for address in links(file):
            path, _, anchor = address.partition("#")
            target = (file.parent / path).resolve()
            assert path.startswith(("./", "../")) and target.is_file(), (file, address)
            assert not anchor or anchor in anchors_of(target), (file, address)
            count += 1
            pending += {target} - reached
            reached.add(target)
    return reached, count


def everything(folder):
    return "".join(f"{file.name}\n{file.read_text('utf-8')}" for file in folder.rglob("*.md"))


def test_llms_txt_leads_to_a_twin_of_every_compiled_page(example_site):
    text = (example_site / "llms.txt").read_text("utf-8")
    head, *lists = text.split("\n## ")
    assert re.fullmatch(r"# [^\n]+\n\n> [^\n]+\n\n[^#]+", head) and lists[-1].startswith("Optional")
    for line in (line for listed in lists for line in listed.strip().split("\n")[2:]):
        assert re.fullmatch(r"- \[[^]]+\]\([!-(*-~]+\.md\)(: .+)?", line)

    pending, turns = [example_site / "llms.txt"], 0
    for file in pending:
        for address in links(file):
            path, _, anchor = address.partition("#")
            target = (file.parent / path).resolve()
            if path.endswith(".md"):
                pending += {target} - set(pending)
            else:
                html = (target / "index.html").read_text("utf-8")
                assert not anchor or f'id="{anchor}"' in html
                turns += bool(anchor)
    pages = {file.parent for file in example_site.glob("*/*/index.html")}
    records = {page for page in pages if re.fullmatch("[0-9a-f]{12}", page.name)}
    twins = set(example_site.rglob("index.html.md"))
    assert pages - {twin.parent for twin in twins} == records and turns > 100
    assert set(pending[1:]) == twins


def test_llms_txt_uses_the_site_url_and_language_and_gives_way_to_ones_own(wiki):
    wiki.add("a.md", session(*DECIDED))
    theme = {"name": "material", "language": "ja"}
    wiki.configure({"site_url": "https://example.com/w/", "theme": theme})
    wiki.run("build")
    line = "- [決定](https://example.com/w/decisions/index.html.md): 決定 1件\n"
    assert line in (wiki.site / "llms.txt").read_text("utf-8")
    (wiki.root / "docs/llms.txt").write_text("# Mine")
    wiki.run("build")
    assert (wiki.site / "llms.txt").read_text() == "# Mine"


@given(st.text("a1_ *`[]()<>|#!-+.=\\&;~\nあ", min_size=1).filter(str.strip))
def test_any_text_on_a_page_stays_text(text):
    item = Item(Link(text, ""), [Link(text, "x/")], Link(text, ""))
    table = Section("", text, "table", [item], columns=[text, text])
    code = Section("", "", "code", [Item(Link(text, ""))])
    page = Page("", text, [text], [Section("", "", "list", [item]), table, code], notice=text)
    lines = [t.children for t in GFM.parse(PageWriter(str).page(page)) if t.children]
    shown = ["".join(child.content for child in line) for line in lines]
    words = " ".join(text.split())
    assert shown == [*[words] * 3, f"{words} · {words}", *[words] * 7]


def test_every_file_is_reached_from_the_index_by_links_that_both_readers_follow(wiki):
    shutil.copytree(REPOSITORY / "content/vault", wiki.vault, dirs_exist_ok=True)
    folder = wiki.vault / "_generated/wiki"
    wiki.run("build", "--markdown", folder)
    reached, count = follow_links(folder)
    assert reached == set(folder.rglob("*.md")) and count > 1000

    stamps = {file: file.stat().st_mtime_ns for file in reached}
    assert "could introduce" not in wiki.run("build", "--markdown", folder).stderr
    assert stamps == {file: file.stat().st_mtime_ns for file in folder.rglob("*.md")}


def test_a_message_cannot_take_the_anchor_of_a_turn_or_smuggle_in_a_link(wiki):
    asked = "Headings:\n\n## Q2\n\n- **A2**\n  ---\n\n[javascript:a](javascript:a) [x](../y.md)"
    wiki.add("a.md", session(asked.replace("## Q2", "### q2"), "Fine.", *DECIDED))
    wiki.add("Guide.md", "## 朝\nopen\n\n## Two words\nlock")
    wiki.add("b.md", "[[Guide#朝]] [[Guide#Two words]] [[a#q2]] [[Nowhere|words]]")
    wiki.run("build", "--markdown", folder := wiki.root / "md")
    follow_links(folder)
    a, b, guide = (f"records/{wiki.record(f'{n}.md')['id']}.md" for n in ("a", "b", "Guide"))
    assert {"q2", "a2"} <= anchors(folder / a) and "<javascript" not in re.sub(
        r"\\.", "", (folder / a).read_text("utf-8")
    )
    wanted = [f"../{guide}#朝", f"../{guide}", f"../{a}#q2"]
    assert [address for address in links(folder / b) if "records" in address] == wanted


def test_the_log_is_dated_by_the_records(wiki):
    wiki.add("a.md", session(*DECIDED, title="First", date="2026-04-08"))
    wiki.add("b.md", session("Hello", title="Second", date="2026-05-01"))
    wiki.add("c.md", "# Third\n\nNo date.")
    wiki.run("build", "--markdown", folder := wiki.root / "md")
    log = re.sub(r"\]\(.*?\)", "]", (folder / "log.md").read_text("utf-8"))
    assert re.findall("^## (.*)", log, re.M) == ["2026-05-01", "2026-04-08", "Undated"]
    assert "Accepted\n- [First] · ChatGPT\n" in log.partition("## 2026-04-08")[2]


def test_other_peoples_files_stay_and_our_pages_stand_beside_them(wiki):
    wiki.add("a.md", session(*DECIDED, tags="[Quokka, Gemini]"))
    wiki.add("b.md", "# Gemini\n\nWe tried Gemini, and Gemini was quick.")
    topics = {"pin": ["Quokka", "Gemini"], "introductions": ["vault/_generated/wiki/topics"]}
    wiki.configure(topics=topics)
    folder = wiki.vault / "_generated/wiki"
    theirs = {
        wiki.add("_generated/wiki/topics/Quokka.md", "Our own words."): "Our own words.",
        wiki.add("_generated/wiki/log.md", "Our log."): "Our log.",
    }
    earlier = wiki.add(
        "_generated/wiki/topics/gone.md", "---\ngenerated_by: whywiki\n---\n\n# Gone"
    )
    assert "2 of the names" in wiki.run("build", "--markdown", folder).stderr
    assert not earlier.exists()
    ours = folder / "topics/quokka.whywiki.md"
    copy = shutil.copy(ours, folder / "topics/my-quokka.md")
    theirs[copy] = first = ours.read_text("utf-8")
    ours.write_bytes(first.replace("\n", "\r\n").encode())  # as git on Windows leaves it
    wiki.run("build", "--markdown", folder)

    assert {file: file.read_text("utf-8") for file in theirs} == theirs
    assert ours.read_bytes() == first.encode() and first.count("Our own words.") == 1
    reached, _ = follow_links(folder)
    assert {ours, folder / "log.whywiki.md", folder / "topics/gemini.whywiki.md"} <= reached
    assert sorted(row["path"] for row in wiki.rows("list")) == ["a.md", "b.md"]


@pytest.mark.parametrize("how", ["private", "filtered", "deleted"])
def test_no_trace_is_left_of_a_record_that_is_held_back(wiki, how):
    note = wiki.add("Quokka plan.md", session(*DECIDED, tags="[Quokka, home]", project="Quokka"))
    link = "[[Quokka plan|the plan]]"
    wiki.add("other.md", f'---\nup: "{link}"\n---\nSee {link}.')
    wiki.run("build", "--markdown", folder := wiki.root / "md")
    assert "Quokka" in (folder / "log.md").read_text("utf-8")
    assert "- up: [the plan](../records/" in everything(folder)
    if how == "private":
        wiki.add(note.name, session(*DECIDED, private="true"))
    elif how == "filtered":
        wiki.configure(publish={"exclude": {"tag": "home"}})
    else:
        note.unlink()
    wiki.run("build", "--markdown", folder)
    assert "See the plan." in everything(folder)
    left = everything(folder) + everything(wiki.site) + (wiki.site / "llms.txt").read_text("utf-8")
    assert not re.search("(?i)quokka|2026-04", left)
    assert all(any(inner.iterdir()) for inner in folder.iterdir() if inner.is_dir())
