"""Landing on a hit, coming back, and searching across a rebuild, in Chromium and in Firefox."""

import contextlib
import os
import shutil

import pytest

from browsers import ChromiumTab, FirefoxTab, running_firefox
from conftest import Wiki, serving, session
from import_logs import ClaudeLog
from pipelines import tool

FILLER = "\n\n".join(f"Shelf {number} was counted and dusted." for number in range(120))
REASON = "Keep the **ledger** in `SQLite`, because one file is easy to carry."
HITS = "Array.from(document.querySelectorAll('[data-hit] a'), (link) => link.textContent)"
# Whether some node is on the screen, and nothing lies over it.
SEEN = """Array.from(document.querySelectorAll('{}')).some((node) => {{
  const {{ x, y, width, height }} = node.getClientRects()[0];
  return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}})"""
# The theme scrolls once more after `load`.
SETTLED = """location.hash !== "" && document.readyState === "complete"
  && performance.now() > performance.getEntriesByType("navigation")[0].loadEventStart + 1500"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = tool("firefox-esr" if shutil.which("firefox-esr") else "firefox")
    with running_firefox(program, tmp_path_factory.mktemp("firefox")) as ask:
        yield ask


@pytest.fixture(params=["chromium", "firefox"])
def open_tab(request):
    with contextlib.ExitStack() as stack:

        def on(site, width=1200):
            if request.param == "firefox":
                tab = FirefoxTab(request.getfixturevalue("firefox"))
                stack.callback(tab.close)
            else:
                context = stack.enter_context(request.getfixturevalue("browser").new_context())
                tab = ChromiumTab(context.new_page())
            tab.base = stack.enter_context(serving(site))
            tab.resize(width, 700)
            return tab

        yield on


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    wiki = Wiki(tmp_path_factory.mktemp("library"))
    long_reply = f"A zebra passed.\n\n{FILLER}\n\nThe zebra met a quokka.\n\n{FILLER}"
    wiki.add("long.md", session("Count the shelves", long_reply))
    wiki.add("reason.md", f"{FILLER}\n\n## Decisions\n- {REASON}\n\n## Notes\n{FILLER}")
    shelves = "\n".join(f"- Store crate{n} in bay{n * 7}." for n in range(130))
    wiki.add("crates.md", f"---\ndate: 2026-01-01\n---\n## Decisions\n{shelves}\n")
    for number in range(40):
        wiki.add(f"heron{number}.md", session(f"Feed heron number {number}", FILLER))
    log = ClaudeLog(wiki.root).talk("Mend the loan form", "First I look for the axolotl.")
    log.call("Edit", file_path="/srv/loom/form.py").result("ok")
    wiki.run("import", log.line("assistant", "Mended the loan form.").save())
    wiki.run("build")
    return wiki


@pytest.mark.parametrize("width", [390, 1200])
def test_a_hit_opens_with_its_words_in_view(library, open_tab, width):
    tab = open_tab(library.site, width)
    for query, word in (("zebra quokka", "quokka"), ("axolotl", "axolotl")):
        tab.goto(f"search/?q={query}")
        tab.click("[data-hit] a")
        tab.until(SETTLED)
        assert tab.value(SEEN.format(".ww-found:last-of-type:not(:first-child), .ww-work mark"))
        assert word in tab.value("document.querySelector(':target').innerText")


def test_a_decision_keeps_its_title_in_view_and_marks_its_sentence(library, open_tab):
    tab = open_tab(library.site, 390)
    tab.goto("search/?q=ledger carry&lens=why")
    tab.click(".ww-lead a")
    tab.until(SETTLED)
    for selector in (".ww-title", ".ww-accepted", ".ww-found"):
        assert tab.value(SEEN.format(selector)), selector
    tab.click(".ww-quotes blockquote a")
    tab.until(f"location.pathname.includes('/records/') && {SETTLED}")
    assert tab.value(SEEN.format(".ww-found"))
    marked = tab.value("Array.from(document.querySelectorAll('.ww-found'), (m) => m.textContent)")
    assert "".join(marked).startswith("Keep the ledger in SQLite")


@pytest.mark.parametrize(
    ("url", "links", "number"),
    [("search/?q=heron", "[data-hit] a", 24), ("decisions/", ".ww-decisions li > a", 115)],
)
def test_back_returns_to_the_same_place(library, open_tab, url, links, number):
    tab = open_tab(library.site, 390)
    link = f"document.querySelectorAll('{links}')[{number}]"
    tab.goto(url)
    tab.click("button.md-button:not([hidden])")
    tab.until(f"Boolean({link})")
    tab.value(f"{link}.scrollIntoView({{ block: 'center' }})")
    top, address = tab.value(f"[{link}.getBoundingClientRect().top, {link}.href]")
    # Without this, the browser may keep the whole page alive, and nothing would be tested.
    tab.value("addEventListener('unload', () => {})")
    tab.click(links, number)
    tab.until("location.href", address)
    tab.back()
    tab.until(f"Math.abs({link}.getBoundingClientRect().top - {top}) < 3")


def test_a_tab_follows_a_rebuild(wiki, open_tab):
    def add(path, animal):
        filler = " ".join(f"{animal}{n} word{n}" for n in range(400))
        wiki.add(path, session("Tell me", filler, title=f"The life of the {animal}"))

    def rebuild():
        # HTTP dates count whole seconds, and two builds here may fall within one.
        manifest = wiki.site / "search/data/manifest"
        later = manifest.stat().st_mtime + 2
        wiki.run("build")
        os.utime(manifest, (later, later))

    def finds(word, *animals):
        tab.type("input[name=q]", word)
        tab.until(HITS, [f"The life of the {animal}" for animal in animals])

    for animal in ("alpaca", "猫", "quokka", "zebra"):
        add(f"m-{animal}.md", animal)
    wiki.run("build")
    tab = open_tab(wiki.site)
    tab.goto("search/")
    finds("alpaca", "alpaca")
    add("a.md", "heron")
    rebuild()
    for word in ("zebra", "猫", "heron"):
        finds(word, word)
    (wiki.vault / "m-zebra.md").unlink()
    rebuild()
    finds("zebra")  # though all that it needs of the old index is in memory
