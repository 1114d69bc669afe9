import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from markdown_it import MarkdownIt

from conftest import REPOSITORY, session
from test_rendering import Markup, assert_inert

HOSTILE = '<script>alert(1)</script> <img src=x onerror="a"> {% raw %} --8<-- "f" WHYWIKICONTENT'


def snapshot(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def content(html):
    return re.search(r"<article.*</article>", html, re.S)[0]


def assert_links_work(site):
    pages = {f"/{p.relative_to(site).as_posix()}": p for p in site.rglob("index.html")}
    parsed = {url: Markup(page.read_text("utf-8")).attributes for url, page in pages.items()}
    for url, attributes in parsed.items():
        for address in (value for name, value in attributes if name in ("href", "src")):
            target = urlsplit(urljoin(url, address))
            if not target.scheme:
                path = unquote(target.path) + ("index.html" if target.path.endswith("/") else "")
                assert (site / path[1:]).is_file(), (url, address)
                assert not target.fragment or ("id", unquote(target.fragment)) in parsed[path], (
                    address
                )


def test_the_example_builds_strictly_with_working_links(example_site):
    assert_links_work(example_site)
    assert not list(example_site.rglob("*frame*"))
    assert not [p for p in example_site.rglob("*.html") if "WHYWIKI" in p.read_text("utf-8")]
    topic = (example_site / "topics/通知/index.html").read_text("utf-8")
    outcome = re.search(r'id="outcome"(.*?)</section>', topic, re.S)[1]
    assert "ww-agent_work" in outcome and "ww-dialogue" not in outcome
    assert "約50分に減りました" in topic


def test_topic_pages_keep_reasons_apart_from_results(wiki):
    reason, result = (
        "We chose Redis because the queue must survive restarts.",
        "Deployed Redis; all 14 tests pass.",
    )
    wiki.add("a.md", session("Which queue?", reason, title="Redis or not", record_kind="dialogue"))
    wiki.add(
        "b.md", session("Set up Redis", result, title="Set up Redis", record_kind="agent_work")
    )
    wiki.add("c.md", session("Please check the file", "Done.", title="Please check the file"))
    wiki.add("d.md", session("Please check this file", "Done.", title="Please check this file"))
    assert wiki.rows("topics") == [
        {"name": "Redis", "url": "topics/redis/", "records": ["a.md", "b.md"], "parent": None}
    ]
    wiki.run("build")
    lines = re.findall("<li>.*</li>", wiki.page("topics/redis"))
    [told] = [line for line in lines if result in line]
    assert ">Result<" in told and f"{wiki.record('b.md')['id']}/#a1" in told
    [chosen] = [line for line in lines if "must survive restarts" in line]
    assert ">Result<" not in chosen and f"{wiki.record('a.md')['id']}/#a1" in chosen


def test_long_lists_are_paged_and_stay_out_of_the_navigation(wiki):
    for number in range(205):
        wiki.add(f"{number}.md", session("a", title=f"n{number}x"))
    wiki.run("build", "--strict")
    listed = wiki.page("kinds/chatgpt") + wiki.page("kinds/chatgpt_2")
    assert len(set(re.findall(r">n\d+x<", listed))) == 205
    assert not re.search(r"n\d+x", wiki.page("search"))


def test_recorded_text_is_text_on_every_page_and_in_markdown(wiki):
    quoted = f"'{HOSTILE}'"
    fields = dict.fromkeys(("title", "source", "record_kind", "author"), quoted)
    for name in ("a#b", "50%", "`c`"):
        answer = (
            f"We chose it because {HOSTILE} [x](javascript:a) ![p](https://example.com/p).\n```"
        )
        wiki.add(f"{name}.md", session(HOSTILE, answer, tags=f"[{quoted}, x]", **fields))
    wiki.add("note.md", f"[[a#b]] [[50%|{HOSTILE}]] ![[`c`]]\n\n# {HOSTILE}\n\n> [!x] {HOSTILE}")
    wiki.run("build", "--strict", "--markdown", wiki.root / "md")
    assert_links_work(wiki.site)
    for page in wiki.site.rglob("index.html"):
        html = page.read_text("utf-8")
        assert "<script>alert" not in html and "<img src=x" not in html
        if page.parent.name != "search":
            assert_inert(content(html))
    for file in (wiki.root / "md").rglob("*.md"):
        assert_inert(MarkdownIt().render(file.read_text("utf-8")))
    assert "Linked from" in wiki.page(wiki.record("a#b.md")["url"])


def test_obsidian_links_embeds_and_attachments(wiki):
    wiki.add(
        "dir/Guide.md",
        "---\naliases: [手引き]\n---\n## 朝\nopen up ^step\n\n## 夜\nlock up ![[Home]]",
    )
    wiki.add("pic.png", b"pixels")
    wiki.add("unused.png", b"unused")
    wiki.add(
        "Home.md",
        "[[guide#朝|morning]] [[手引き]] [[Guide#^step]] [[Guide#gone]] "
        "[[Nowhere]] `[[Guide]]`\n\n![[Guide#夜]] ![[pic.png|200]]",
    )
    wiki.run("build", "--strict")
    assert_links_work(wiki.site)
    guide, home = (
        wiki.record("dir/Guide.md")["url"],
        content(wiki.page(wiki.record("Home.md")["url"])),
    )
    assert f'<a href="../../{guide}#%E6%9C%9D">morning</a>' in home
    assert f'<a href="../../{guide}">手引き</a>' in home
    assert '<span class="ww-unlinked">Nowhere</span> <code>[[Guide]]</code>' in home
    assert "lock up" in home and "open up" not in home
    assert list(snapshot(wiki.site / "attachments").values()) == [b"pixels"]
    assert "Linked from" in wiki.page(guide)


def test_the_markdown_wiki_links_up_and_is_not_read_back(wiki):
    shutil.copytree(REPOSITORY / "content/vault", wiki.vault, dirs_exist_ok=True)
    records, folder = wiki.rows("list"), wiki.vault / "wiki"
    mine = wiki.add("wiki/.mine.md", "mine")
    wiki.run("build", "--markdown", folder)
    assert wiki.rows("list") == records and mine.read_text() == "mine"
    links = 0
    for file in folder.rglob("*.md"):
        for name, address in Markup(MarkdownIt().render(file.read_text("utf-8"))).attributes:
            if name == "href" and "://" not in address:
                path, _, anchor = unquote(address).partition("#")
                text = (file.parent / path).read_text("utf-8")
                assert not re.fullmatch(r"[qa]\d+", anchor) or f"## {anchor.upper()}\n" in text
                links += 1
    assert links > 300
    (folder / "index.md").write_text("now mine")
    assert "Start at index.whywiki.md" in wiki.run("build", "--markdown", folder).stderr
    assert (folder / "index.md").read_text() == "now mine"


def test_pages_and_the_sitemap_carry_the_sites_address(wiki):
    wiki.add("a.md", session("a"))
    wiki.configure({"site_url": "https://example.com/wiki/"})
    wiki.run("build")
    address = "https://example.com/wiki/timeline/2026-04/"
    assert address in (wiki.site / "sitemap.xml").read_text()
    assert f'href="{address}"' in wiki.page("timeline/2026-04")


def test_a_failed_build_or_an_empty_vault_leaves_the_site_as_it_was(wiki):
    note = wiki.add("a.md", session("a"))
    wiki.run("build")
    good = snapshot(wiki.site)
    (wiki.root / "docs/page.md").write_text("[dead](nowhere.md)")
    assert "strict mode" in wiki.mkdocs("build", "--strict").stdout
    assert snapshot(wiki.site) == good
    note.unlink()
    assert "has no records" in wiki.run("build", code=1).stderr
    assert snapshot(wiki.site) == good


@pytest.mark.parametrize("site_dir", ["photos", "vault", "holder"])
def test_a_site_dir_with_someones_files_is_refused(wiki, site_dir):
    file = wiki.root / site_dir / "inner/a.md"
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    wiki.configure(
        {"site_dir": site_dir}, vault="holder/inner" if site_dir == "holder" else "vault"
    )
    assert "site_dir" in wiki.run("build", code=1).stderr
    assert file.read_text() == "mine"


def test_peoples_pages_and_navigation_are_kept(wiki):
    wiki.add("a.md", session("a"))
    (wiki.root / "docs/index.md").write_text("# Welcome\n\nSee [April](timeline/2026-04.md).")
    (wiki.root / "docs/guide.md").write_text("# Guide\n\nquokka")
    nav = ["index.md", "guide.md", {"Subjects": "topics/index.md"}]
    wiki.configure({"nav": nav, "theme": {"name": "material", "language": "ja"}})
    wiki.run("build", "--strict")
    assert_links_work(wiki.site)
    assert all(
        word in wiki.page("") for word in ("Welcome", "Subjects", "タイムライン", "最新の記録")
    )
    assert [page["url"] for page in wiki.rows("search", "quokka")[0]["pages"]] == ["guide/"]


def test_init_beside_a_vault(wiki, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    wiki.config.unlink()
    wiki.add("a.md", session("a"))
    (wiki.root / ".gitignore").write_text("mine")
    command = [sys.executable, "-m", "whywiki", "init", "--vault", "vault"]
    subprocess.run(command, cwd=wiki.root, check=True, capture_output=True)
    assert list(snapshot(wiki.vault)) == [Path("a.md")]
    assert (wiki.root / ".gitignore").read_text() == "mine\n/.whywiki/\n/site/\n"
    assert "language: ja" in wiki.config.read_text("utf-8")
    assert "timezone: Asia/Tokyo" in wiki.config.read_text("utf-8")
    wiki.run("build", "--strict")
    assert "already has a mkdocs.yml" in wiki.run("init", wiki.root, code=1).stderr
    assert "beside the vault" in wiki.run("init", wiki.vault, "--vault", wiki.vault, code=1).stderr


def test_init_makes_and_ignores_a_vault_and_the_empty_wiki_builds(wiki, tmp_path):
    wiki.run("init", tmp_path / "new")
    assert "/content/vault/\n" in (tmp_path / "new/.gitignore").read_text()
    wiki.config, wiki.site = tmp_path / "new/mkdocs.yml", tmp_path / "new/site"
    wiki.run("build", "--strict")
    assert "whywiki import" in wiki.page("")
    assert wiki.found("anything") == []


def test_a_page_of_ones_own_can_be_marked_private_too(wiki):
    wiki.add("a.md", session("a"))
    (wiki.root / "docs/plans.md").write_text("---\npublish: false\n---\n# Zanzibar")
    for engine in ("mkdocs", "zensical"):
        wiki.run("build", "--engine", engine)
        assert not any(b"Zanzibar" in data for data in snapshot(wiki.site).values())


def test_a_long_session_has_an_outline_and_spares_the_theme_its_code(wiki):
    wiki.add("a.md", session(*["Rename the parser module", "```python\nimport os\n```"] * 201))
    wiki.run("build")
    html = wiki.page(wiki.record("a.md")["url"])
    assert '<a href="#q201" class="md-nav__link">' in html
    assert html.count('<span class="kn">import</span>') == 201 and "<pre><code>" not in html
