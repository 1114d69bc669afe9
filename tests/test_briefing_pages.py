"""Home, project, topic and period pages, as a newcomer reads them."""

import re
from urllib.parse import unquote, urljoin

import pytest

from coding import Coding
from conftest import session
from reflecting import opened
from whywiki.brief import make_brief
from whywiki.site.render.markdown import text_of

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def section(html, key):
    found = re.search(rf'<h[23] id="{key}">.*?</section>', html, re.S)
    return found[0] if found else ""


def rest_of(wiki, url, key):
    """Follow a shortened list's link. Return its words, and the page and anchor it leads to."""
    link = re.search(r'ww-more"><a href="(.*?)">(.*?)<', section(wiki.page(url), key))
    path, _, anchor = unquote(urljoin(f"/{url}/", link[1])).partition("#")
    return link[2], wiki.page(path.strip("/")), anchor


def ship(wiki, subject, *files, day=1, project="loom", reply="Done."):
    name = re.sub(r"\W", "", f"{project}{day}{subject}")
    work = Coding(wiki, name, f"{subject}.", day=day, cwd=f"/home/dev/{project}")
    work.edit(*(files or ["src/core/a.py"])).commit(subject).end(reply)


def test_a_project_s_page_briefs_a_newcomer(wiki):
    about = "Loom is a command-line planner for weaving patterns."
    ship(wiki, "Draw the treadling grid", "src/draw/grid.py", reply=f"Done. {about}")
    ship(wiki, "Require a changelog entry for each fix", "AGENTS.md", day=2)
    loose = "Printing on two sheets is not yet supported by the exporter."
    ship(wiki, "Export drafts as PDF", "src/draw/pdf.py", day=3, reply=f"Done.\n\n{loose}")
    wiki.run("build", "--strict")
    page = wiki.page("projects/loom")
    assert about in section(page, "about") and about in wiki.page("projects")
    assert "Require a changelog entry" in section(page, "conventions")
    assert "Export drafts" not in section(page, "conventions")
    finished = text_of(section(page, "outcome"))
    assert finished.index("Export drafts") < finished.index("Draw the treadling")
    assert "1 commit" in finished and loose in section(page, "open")
    assert "src/draw Changed 2 times" in text_of(section(page, "areas"))
    assert 'href="projects/"' in wiki.page("")


@pytest.mark.parametrize(
    ("sentence", "is_description"),
    [
        ("loom は織物の組織図を描くためのCLIツールです。", True),
        ("This repository is a planner for weaving patterns.", True),
        ("**loom** — a planner for hand-woven patterns.", True),
        ("The tagline: **Loom (LM)** — a planner for hand-woven patterns.", True),
        ("Loom is a bit slow on the larger drafts today.", False),
        ("The parser in loom is a recursive one with no lookahead.", False),
        ("loom は大きな組織図だと描画がとても遅くなります。", False),
    ],
)
def test_only_a_definition_says_what_a_project_is(wiki, sentence, is_description):
    wiki.add("a.md", session("go", sentence, project="loom"))
    wiki.run("build")
    assert bool(section(wiki.page("projects/loom"), "about")) is is_description


def test_a_description_may_use_a_short_name_and_leaves_out_the_day_s_news(wiki):
    about = "Night Sky is a planner for amateur astronomers"
    reply = f"{about}, and it currently has only the moon."
    wiki.add("a.md", session("go", reply, project="acme-plugin-night-sky"))
    wiki.run("build")
    shown = section(wiki.page("projects/acme-plugin-night-sky"), "about")
    assert f"{about}</a></blockquote>" in shown


def test_a_renamed_project_is_described_under_its_present_name(wiki):
    about = "Warp Planner is a tool that counts the threads of a warp."
    Coding(wiki, "a", f"{about} Add a sum.", cwd="/home/dev/loom").edit("a.py").end()
    work = Coding(wiki, "b", day=2, cwd="/home/dev/loom").edit("b.py")
    work.open("https://github.com/acme/warp-planner/pull/1").end()
    wiki.run("build")
    assert about in section(wiki.page("projects/warp-planner"), "about")


def test_an_answer_or_a_plan_is_not_finished_work(wiki):
    asked = Coding(wiki, "a", "Are wide looms supported?", cwd="/home/dev/loom")
    asked.shell("grep width a.py", "width = 8").end("Wide looms are implemented only in part.")
    planned = Coding(wiki, "b", "Plan the colour legend.", day=2, cwd="/home/dev/loom")
    planned.line("assistant", "I have completed a survey of the drawing code for the legend.")
    planned.call("ExitPlanMode", plan="# Plan: Print a colour legend\n\n## Steps\nDraw it.")
    planned.end("I will wait.")
    ship(wiki, "Export drafts as PDF", day=3)
    wiki.run("build")
    page = wiki.page("projects/loom")
    assert section(page, "outcome").count("<li>") == 1
    assert "wide looms" in section(page, "why") and "colour legend" in section(page, "why")


def test_reverted_work_says_so_and_is_no_convention(wiki):
    ship(wiki, "Require a swatch for each draft", "AGENTS.md")
    ship(wiki, "Print the colour legend", day=2)
    ship(wiki, 'Revert "Require a swatch for each draft"', "b.py", day=3)
    wiki.run("build", "--strict")
    page = wiki.page("projects/loom")
    [marked] = [line for line in section(page, "outcome").split("<li>") if "Reverted later" in line]
    assert "Require a swatch" in marked and not section(page, "conventions")


def test_work_whose_decision_was_replaced_leads_to_the_later_one(wiki):
    for day, store in ((1, "Redis"), (2, "SQLite")):
        request = f"Let's use {store} for the draft cache, because it is simple."
        work = Coding(wiki, store, request, day=day, cwd="/home/dev/loom")
        work.edit(f"{store}.py").commit(f"Cache the drafts in {store}").end()
    view = opened(wiki)
    later, earlier = view.graph.decisions
    later.supersede(earlier)
    [page] = [page for page in view.pages_of("projects") if page.url == "projects/loom/"]
    [finished] = [section for section in page.sections if section.key == "outcome"]
    links = [[getattr(fact, "url", "") for fact in item.facts] for item in finished.items]
    assert [later.url in own for own in links] == [False, True]


def test_a_loose_end_fades_as_work_follows_it(wiki):
    loose = "Eviction in Redis is not yet supported by the draft cache."
    report = "Added a cache in Redis, which holds the drafts."
    ship(wiki, "Warm Redis at the start")
    ship(wiki, "Cache the drafts in Redis", day=2, reply=f"{report}\n\n{loose}")
    ship(wiki, "Print the colour legend", day=3)
    wiki.run("build")
    state = section(wiki.page("topics/redis"), "now")
    assert loose in state and "later work may have settled it" in state
    assert "<details" not in section(wiki.page("projects/loom"), "open")
    for day in range(4, 13):
        ship(wiki, f"Support looms with {day} shafts", day=day)
    wiki.run("build")
    assert loose not in section(wiki.page("topics/redis"), "now")
    assert loose in section(wiki.page("projects/loom"), "open").partition("<details")[2]


def test_a_plural_in_the_text_does_not_rename_a_project(wiki):
    for number in range(3):
        wiki.add(f"{number}.md", session("Wide looms", "Two looms. Three looms.", project="loom"))
    assert "loom" in [topic["name"] for topic in wiki.rows("topics")]


def test_there_is_no_tab_for_projects_without_one(wiki):
    wiki.add("a.md", session("a"))
    wiki.run("build", "--strict")
    assert "projects/" not in wiki.page("")


def test_only_what_holds_is_in_force(wiki):
    for number, (title, status) in enumerate(
        [("Use NATS", "Accepted"), ("Use Kafka", "Superseded"), ("Use Redis", "Rejected")], 1
    ):
        body = f"## Status\n{status}\n## Context\nWe need a queue.\n## Decision\n{title}.\n"
        head = f"---\nproject: loom\ndate: 2026-03-0{number}\n---\n# {title}\n"
        wiki.add(f"adr/000{number}-queue.md", head + body + "## Consequences\nNone.\n")
    wiki.run("build")
    page = wiki.page("projects/loom")
    assert re.findall(r">Use (\w+)<", section(page, "decisions")) == ["NATS"]
    assert re.findall(r">Use (\w+)<", section(page, "failed")) == ["Redis", "Kafka"]


def test_shortened_lists_say_so_and_lead_to_the_rest(wiki):
    parts = "reed shuttle heddle treadle bobbin batten beam".split()
    for part in parts:
        ship(wiki, f"Measure the {part} in millimetres")
    ship(wiki, "Print the colour legend", day=9)
    ship(wiki, "Fire the glaze twice", project="kiln")
    wiki.run("build", "--strict")
    words, page, anchor = rest_of(wiki, "timeline/2026-03-01", "in-loom-finished")
    assert words.startswith("4 of 7") and f'id="{anchor}"' in page
    assert all(f"Measure the {part}" in page for part in parts) and "glaze" not in page
    assert "glaze" in section(wiki.page("timeline/2026-03-01"), "in-kiln-finished")
    assert "4 of 8" in section(wiki.page(""), "in-loom-finished")
    assert "8 finished" in wiki.page("timeline")


def test_a_resumed_session_and_an_undated_note_reach_home(wiki):
    resumed = Coding(wiki, "old", cwd="/home/dev/loom").edit("a.py").commit("Wait for the reed")
    resumed._day = 20
    resumed.line("assistant", "Done.").talk("Unrelated: export the drafts as PDF.")
    resumed.edit("pdf.py").commit("Export drafts as PDF", "1b1b1b1").end()
    for day in range(2, 9):
        ship(wiki, f"Support looms with {day} shafts", day=day)
    wiki.add("idea.md", "# Dye samples\n\nKeep a swatch of each.")
    wiki.run("build")
    home = wiki.page("")
    assert re.search(r"<li>.*", section(home, "in-loom-finished"))[0].count("Export drafts")
    assert "shuttle wait for the reed" in re.search(r"<li>.*", section(home, "latest"))[0]
    assert "Dye samples" in section(home, "undated")


def test_a_shared_topic_keeps_projects_apart_and_takes_only_its_episodes(wiki):
    work = Coding(wiki, "a", "Cache the drafts in Redis.", cwd="/home/dev/loom")
    work.edit("a.py").commit("Cache the drafts in Redis").line("assistant", "Done.")
    work.talk("Unrelated: print the colour legend.").edit("b.py")
    work.commit("Print the colour legend", "1b1b1b1").end()
    ship(wiki, "Queue the firings in Redis", project="kiln", day=2)
    wiki.run("build")
    page = wiki.page("topics/redis")
    assert "Cache the drafts" in section(page, "in-loom-now")
    assert "Queue the firings" in section(page, "in-kiln-now")
    assert "colour legend" not in page


def test_the_setting_of_sessions_is_no_topic_but_that_of_notes_is(wiki):
    for number, word in enumerate(["agent", "test", "AI", "posts"] * 2):
        wiki.add(f"{number}.md", session(f"{word} {word}", f"{word}. {word}.", title=word))
    assert wiki.rows("topics") == []
    for number in range(3):
        wiki.add(f"note{number}.md", "# AI\n\nWe study AI here. AI, and more AI.")
    assert [topic["name"] for topic in wiki.rows("topics")] == ["AI"]


def test_a_phrase_takes_in_the_words_that_stand_for_it(wiki):
    titles = ["RSS feed", "RSS feed", "RSS and its feed", "RSS", "feed"]
    for number, title in enumerate(titles):
        wiki.add(f"{number}.md", session(title, f"{title}. {title}.", title=title))
    [topic] = wiki.rows("topics")
    assert (topic["name"], len(topic["records"])) == ("RSS feed", 5)
    wiki.run("build", "--strict")
    assert "topics/rss-feed/" in wiki.page("topics/rss")


def test_the_example_ends_on_the_latest_state_and_shows_failures(example_site):
    def page(name):
        return (example_site / "topics" / name / "index.html").read_text("utf-8")

    assert "Both offline copies" in section(page("backups"), "now")
    assert "drill" in section(page("backups"), "failed")
    assert "19%" in page("web-push")


def test_the_example_s_reflections_land_in_their_sections(example_site):
    page = (example_site / "memory/playbook/index.html").read_text("utf-8")
    sections = re.findall(r"<h2[^>]*>(.*?)</h2>(.*?)</section>", page, re.S)
    assert {title: re.findall(r"\d\d (T\d+)<", body) for title, body in sections} == {
        "Priorities": ["T14", "T13"],
        "What worked": ["T10", "T4", "T2", "T1"],
        "What did not work": ["T9", "T7", "T3"],
        "Held": ["T6"],
        "Refuted": ["T12"],
        "Contradictions": ["T5", "T7"],
        "Hypotheses to try next": ["T14", "T11"],
    }


CUT_OFF = """() => [...document.querySelectorAll('article blockquote, article .ww-facts > *')]
    .filter(e => getComputedStyle(e).overflow != 'visible')
    .filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.textContent)"""
LABEL_SIZES = """() => [...document.querySelectorAll('.ww-chart text')]
    .map(e => parseFloat(getComputedStyle(e).fontSize) * e.getScreenCTM().a)"""


def test_pages_fit_a_phone(example_site, visit):
    page = visit(example_site, **PHONE)
    sizes = []
    for url in ("", "topics/", "topics/backups/", "decisions/", "timeline/2026-10/", "timeline/"):
        page.goto(url or ".")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, url
        assert page.evaluate(CUT_OFF) == [], url
        sizes += page.evaluate(LABEL_SIZES)
    day = page.locator(".ww-month a").first
    assert min(day.bounding_box()["width"], day.bounding_box()["height"]) >= 40
    day.tap()
    page.wait_for_url(re.compile(r"timeline/2026-\d\d-\d\d/"))
    page.goto("memory/strategy/")
    assert min(sizes + page.evaluate(LABEL_SIZES)) >= 11


def test_a_common_word_is_a_topic_only_where_one_project_dwells_on_it(wiki):
    def talk(number, project):
        words = session("banner banner", "banner. banner.", title="banner", project=project)
        wiki.add(f"{number}.md", words)
        return "banner" in {topic["name"] for topic in wiki.rows("topics")}

    wiki.add("other.md", session("glaze", project="loom"))
    projects = ["loom", "kiln", "loom", "loom"]
    assert [talk(*pair) for pair in enumerate(projects)] == [False, False, False, True]


def test_a_decision_that_may_be_replaced_heads_no_topic_and_is_marked(wiki):
    for day, choice in ((1, "Keep Redis on one node"), (2, "Run Redis with snapshots")):
        head = f"---\ndate: 2026-03-0{day}\nproject: loom\ntags: [Redis]\n---\n"
        wiki.add(f"{day}.md", f"{head}# Notes\n## Decisions\n- {choice}, because it is simple.")
    view = opened(wiki)
    later, earlier = view.graph.decisions
    later.may_be_replaced_by = [earlier]
    [page] = [page for page in view.pages_of("topics") if page.url == "topics/redis/"]
    now, decisions, *_ = page.sections
    assert [item.link.url for item in now.items] == [earlier.url]
    assert decisions.items[0].facts[0].text == "May have been replaced"
    assert "may be replaced by “Keep Redis" in make_brief(view, project="loom").markdown


@pytest.mark.parametrize("count", [10, 30])
def test_all_of_a_topic_s_results_can_be_reached(wiki, count):
    results = [f"Fixed the Redis queue of desk {number}, which drains." for number in range(count)]
    for number, result in enumerate(results):
        wiki.add(f"{number}.md", session("go", result, source="Codex", tags="[Redis]"))
    wiki.run("build", "--strict")
    page = wiki.page("topics/redis")
    if count == 10:
        assert "6 of 9" in section(page, "outcome")
    else:
        words, page, _ = rest_of(wiki, "topics/redis", "outcome")
        assert words.startswith("7 of 30")
    assert all(result in page for result in results)


def test_a_sub_agent_s_step_is_not_where_things_stand(wiki):
    own = "Deployed Redis to production with eviction switched off."
    step = "Fixed the sample file for the third Redis trial."
    work = {"source": "Codex", "tags": "[Redis]"}
    wiki.add("a.md", session("go", own, session_id="main", date="2026-03-01", **work))
    wiki.add("b.md", session("go", step, parent_session="main", date="2026-03-02", **work))
    wiki.run("build")
    page = wiki.page("topics/redis")
    assert own in section(page, "now") and step in section(page, "outcome")
