"""Articles, from the packet to the page, with scripted answers."""

import json
import re
import shlex
import shutil
import sys

import pytest

from coding import Coding
from conftest import REPOSITORY, Wiki, session
from distilling import QUEUE, USUAL, distill, hand_in, take
from whywiki.config.loading import load_project
from whywiki.mcp.tools import Topic
from whywiki.queries import Queries
from whywiki.wiki import Wiki as OpenWiki

RESULT = "I moved the job queue to Quokka, and all 12 tests pass."
ASIDE = "The Quokka export failed because the disk was full."
LEAD = "The shop keeps waiting jobs in Quokka."
REASON = "It was preferred to Redis, since no server has to be run."
REPORT = "After the move, twelve tests passed."
REPLACED = {"earlier": 1, "later": 2, "sure": True}
PAGE = "topics/quokka/"
DECISION = USUAL | {"reason": "needs no server", "topics": ["Quokka"]}


@pytest.fixture
def wiki(wiki):
    wiki.configure(topics={"pin": ["Quokka"]})
    wiki.add("why.md", session(QUEUE, "Agreed.", tags="[Quokka, home]", project="shop"))
    work = {"tags": "[Quokka]", "record_kind": "agent_work", "project": "shop"}
    wiki.add("work.md", session("Move the job queue.", RESULT, **work))
    wiki.add("aside.md", session("Try the export.", ASIDE, **work))
    distill(wiki, DECISION)
    return wiki


def line(packet, words):
    return f"[{re.search(rf'^.([0-9]+). .*{re.escape(words)}', packet['prompt'], re.M)[1]}]"


def article_for(packet):
    why, work = line(packet, "needs no server"), line(packet, "12 tests")
    second = "now" if "## now" in packet["prompt"] else "decided"
    lead = LEAD.replace("waiting jobs", "[waiting jobs](D1)")
    why += line(packet, "Move the job queue")  # a line that no other page cites
    return f"## lead\n{lead} {why}\n## {second}\n{REASON} {why}\n## results\n{REPORT} {work}\n"


def write(wiki, name="Quokka", *options):
    packet = take(wiki, name, *options)
    hand_in(wiki, packet, article_for(packet))
    return packet


def shown(wiki, url=PAGE):
    wiki.run("build")
    return wiki.page(url)


def holds(folder, words):
    return any(words.encode() in f.read_bytes() for f in folder.rglob("*") if f.is_file())


def findings(wiki, check="stale-article"):
    rows = wiki.run("lint", "--json", "--check", check).stdout.splitlines()
    return [json.loads(row)["message"] for row in rows]


def test_an_article_leads_its_page_and_opens_its_sources(wiki):
    packet = write(wiki)
    assert packet["kind"] == "article" and "in English" in packet["prompt"]
    assert f"stands): {USUAL['title']}" in packet["prompt"]
    wiki.run("build", "--strict", "--markdown", wiki.root / "md")
    page = wiki.page(PAGE)
    after = page[page.index(REPORT) :]
    assert re.search('href="([^"]+)"', after)[1] == f"../../{wiki.record('work.md')['url']}#a1"
    assert page.index("Written by Scripted") < page.index(REASON) < page.rindex("<h2")
    assert REASON in (wiki.root / "md/topics/quokka.md").read_text("utf-8")
    assert take(wiki, "Quokka") is None and findings(wiki) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("twelve", "13", "'13' is not in its source"),
        ("to Redis", "to Kafka", "'Kafka' is not in its source"),
        ("After the move", "Without Redis", "cite a line that has it"),
        ("## now", "## results", "cites no result"),
        ("## now", "## trivia", "is no heading"),
        ("## lead", "## open", 'the line "## lead"'),
        ("(D1)", "(D9)", "no D9"),
        ("passed. [", "passed. [99][", "not supplied"),
        ("## now\n", "## now\nThe queue is fine.\n", "cites nothing"),
    ],
)
def test_a_refusal_says_what_to_mend_and_leaves_the_packet_open(wiki, old, new, said):
    packet = take(wiki, "Quokka")
    answer = article_for(packet)
    assert said in hand_in(wiki, packet, answer.replace(old, new), code=1).stderr
    assert not (wiki.vault / "_generated/articles").exists()
    hand_in(wiki, packet, f"Here it is.\r\n```\r\n# Quokka\r\n{answer}```")


def test_a_chosen_language_is_kept_by_later_runs(wiki):
    write(wiki)
    packet = take(wiki, "Quokka", "--language", "ja")
    assert "in Japanese" in packet["prompt"]
    japanese = "サーバーが要らないため、ジョブキューには Redis ではなく Quokka を選んだ。"
    hand_in(wiki, packet, f"## lead\n{japanese}{line(packet, 'needs no server')}")
    assert japanese in shown(wiki) and take(wiki, "Quokka") is None
    assert "by its code" in wiki.run("distill", "--next", "--language", "a b", code=1).stderr


def test_only_an_article_whose_inputs_changed_is_stale_and_rewritten(wiki):
    write(wiki)
    write(wiki, "2026-04")
    more = {"tags": "[Quokka]", "record_kind": "agent_work", "date": "2026-05-02"}
    wiki.add("more.md", session("Go on.", "The Quokka import failed with a timeout.", **more))
    assert REASON in (page := shown(wiki)) and "have changed since" in page
    assert "have changed since" not in wiki.page("timeline/2026-04/")
    assert [PAGE in message for message in findings(wiki)] == [True]
    assert take(wiki, "2026-04") is None
    again = take(wiki, "Quokka")
    assert f"{REASON} [" in again["prompt"]


@pytest.mark.parametrize("how", ["private", "filtered", "uncited", "passage", "hidden"])
def test_an_article_is_hidden_with_anything_that_it_drew_on(wiki, how):
    write(wiki)
    assert REPORT in shown(wiki)
    why, aside = wiki.vault / "why.md", wiki.vault / "aside.md"
    if how == "private":
        why.write_text(why.read_text().replace("---\n", "---\nprivate: true\n", 1))
    elif how == "filtered":
        wiki.configure(topics={"pin": ["Quokka"]}, publish={"exclude": {"tag": "home"}})
    elif how == "uncited":
        aside.unlink()
    elif how == "passage":  # which only the reading's title may have drawn on
        why.write_text(why.read_text().replace("Agreed.", "<private>Agreed.</private>"))
    else:
        [decision] = wiki.rows("decisions")
        (wiki.root / "decisions.yml").write_text(f"- hide: {decision['id']}\n")
    wiki.run("build")
    wiki.run("export", wiki.root / "out")
    assert not holds(wiki.site, REPORT) and not holds(wiki.root / "out", REPORT)
    assert REPORT not in wiki.run("distill", "--sessions", "--dry-run", "--json").stdout


def test_an_answer_is_not_stored_once_a_source_is_withheld(wiki):
    packet = take(wiki, "Quokka")
    (wiki.vault / "aside.md").unlink()
    assert "Nothing was stored" in hand_in(wiki, packet, article_for(packet), code=1).stderr


@pytest.mark.parametrize("text", ["speech", "cited"])
def test_an_article_travels_with_an_export(wiki, tmp_path, text):
    write(wiki)
    publish = {"publish": {"text": text}} if text == "cited" else {}
    wiki.configure(topics={"pin": ["Quokka"]}, **publish)
    assert REPORT in (page := shown(wiki)) and "have changed since" not in page
    team = Wiki(tmp_path / "team")
    team.configure(topics={"pin": ["Quokka"]})
    wiki.run("export", team.vault / "people/a")
    page = shown(team)
    assert REPORT in page and "have changed since" not in page
    for target in re.findall(r'href="../../(records/\w+/)#(\w+)">\[\d', page):
        assert f'id="{target[1]}"' in team.page(target[0])
    assert holds(team.vault, "Move the job queue")
    assert holds(team.vault, "Try the export") == (text != "cited")

    [note] = [file for file in team.vault.rglob("*.md") if "12 tests" in file.read_text()]
    note.write_text(note.read_text().replace("---\n", "---\nprivate: true\n", 1))
    assert REASON not in shown(team)


def test_a_stored_article_stays_text_and_a_damaged_one_is_named_and_kept(wiki):
    write(wiki)
    file = wiki.vault / "_generated/articles/topics/quokka.json"
    key = "sk-ant-api03-" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7" * 3
    edited = file.read_text().replace(REASON, f"<img src=x> {key}")
    file.write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "&lt;img src=x&gt;" in (page := shown(wiki)) and key[13:25] not in page
    file.write_text('{"version": 2}')
    assert "quokka.json" in wiki.run("build").stderr
    asked = wiki.run("distill", "--next", "Quokka")
    assert not asked.stdout and "version 2" in asked.stderr


def test_a_persons_introduction_stays_above_the_article(wiki):
    (wiki.root / "topics").mkdir()
    (wiki.root / "topics/Quokka.md").write_text("In my own words.\n")
    wiki.configure(topics={"pin": ["Quokka"], "introductions": ["topics"]})
    write(wiki)
    page = shown(wiki)
    assert page.index("In my own words") < page.index(REASON)


def test_a_longer_period_is_written_from_the_shorter_ones(wiki):
    names = ("2026-04", "2026-04-08")
    day = take(wiki, *names)
    assert '"2026-04-08"' in day["prompt"] and take(wiki, *names) is None
    hand_in(wiki, day, article_for(day))
    month = take(wiki, *names)
    assert RESULT not in month["prompt"]
    hand_in(wiki, month, f"## lead\nIn April, 12 tests passed. {line(month, REPORT)}")
    page = shown(wiki, "timeline/2026-04/")
    assert f'{wiki.record("work.md")["url"]}#a1">[1]' in page
    (wiki.vault / "aside.md").unlink()
    assert "In April" not in shown(wiki, "timeline/2026-04/")


def test_periods_that_tell_the_same_story_get_one_article(wiki):
    for number in range(24):
        said = f"I fixed the parser for format {number}, and all {number + 2} tests pass."
        wiki.add(f"{number}.md", session("Mend it.", said, record_kind="agent_work"))

    def periods():
        rows = wiki.rows("distill", "--sessions", "--dry-run")
        return [m[1] for row in rows if (m := re.search('the period "(.+?)"', row["prompt"]))]

    assert periods() == ["2026-04"]
    for number in range(14):
        said = f"I fixed the printer of model {number}, and all {number + 40} tests pass."
        fields = {"record_kind": "agent_work", "date": "2026-04-20"}
        wiki.add(f"later {number}.md", session("Mend it.", said, **fields))
    assert periods() == ["2026-W17", "2026-W15", "2026-04"]


def test_a_run_for_one_project_sends_nothing_of_another(wiki):
    said = "The Quokka upgrade failed because the wombat was asleep."
    fields = {"tags": "[Quokka]", "record_kind": "agent_work", "project": "zoo"}
    wiki.add("zoo.md", session("Upgrade it.", said, **fields))
    rows = wiki.rows("distill", "--sessions", "--dry-run", "--project", "shop")
    assert rows and not any("wombat" in row["prompt"] for row in rows)


def test_an_unattended_run_tries_again_with_the_refusal(wiki, tmp_path):
    answer = article_for(take(wiki, "Quokka"))
    wiki.run("distill", "--release")
    (script := tmp_path / "model.py").write_text(
        f"import sys\ngood = {answer!r}\n"
        "is_told = b'is not in its source' in sys.stdin.buffer.read()\n"
        "print(good if is_told else good.replace('twelve', '13'))"
    )
    command = shlex.join([sys.executable, script.as_posix()])
    [row] = wiki.rows("distill", "Quokka", "--sessions", "--command", command)
    assert row["status"] == "written" and REPORT in shown(wiki)


def test_an_article_reaches_search_the_brief_and_agents(wiki):
    assert not wiki.rows("search", "preferred")[0]["pages"]
    assert not wiki.rows("brief", "Replace Quokka", "--project", "shop")[0]["articles"]
    write(wiki)
    write(wiki, "2026-04")
    pages = wiki.rows("search", "preferred")[0]["pages"]
    assert sorted(page["url"].partition("#")[0] for page in pages) == ["timeline/2026-04/", PAGE]
    [line] = wiki.rows("brief", "Replace Quokka", "--project", "shop")[0]["articles"]
    assert line["text"] == f"[by a model] Quokka: {LEAD} {REASON}"
    queries = Queries(OpenWiki(load_project(wiki.config)))
    told = Topic(name="Quokka").answer(queries)
    assert "Written by Scripted" in told
    assert f"{REPORT} [3] ({wiki.record('work.md')['url']}#a1)" in told


def test_a_sentence_on_a_decision_since_replaced_is_marked_and_leaves_the_brief(wiki):
    write(wiki)
    later = "We decided to use Wombat for the job queue, because Quokka loses jobs."
    wiki.add("later.md", session(later, "Agreed.", date="2026-05-01", project="shop"))
    distill(wiki, {"title": "Run the queue on Wombat", "choice": "Wombat"}, replaced=[REPLACED])
    page = shown(wiki)
    assert "Superseded" in page[page.index(REASON) : page.index(REPORT)]
    assert wiki.rows("brief", "Replace Quokka", "--project", "shop")[0]["articles"] == []
    packet = take(wiki, "Quokka")
    assert (
        "move it to history"
        in hand_in(
            wiki, packet, f"## now\n{REASON} {line(packet, 'needs no server')}", code=1
        ).stderr
    )
    hand_in(wiki, packet, article_for(packet).replace("## now", "## history"))
    page = shown(wiki)
    assert "Superseded" not in page[page.index(REASON) : page.index(REPORT)]


def test_lint_lists_standing_decisions_that_may_contradict(wiki):
    later = "We decided to use Wombat for sending the mail, because it is small."
    wiki.add("later.md", session(later, "Agreed.", date="2026-05-01", project="shop"))
    unsure = REPLACED | {"sure": False}
    distill(wiki, {"title": "Send mail with Wombat", "choice": "Wombat"}, replaced=[unsure])
    [message] = findings(wiki, "contradiction")
    assert USUAL["title"] in message and "Send mail with Wombat" in message


def test_a_summary_that_an_earlier_release_stored_still_shows(tmp_path):
    old = Wiki(tmp_path / "old")
    shutil.copytree(REPOSITORY / "tests/stored/0.2.0/summaries", old.vault, dirs_exist_ok=True)
    old.configure(topics={"pin": ["Quokka"]})
    page = shown(old)
    assert "It was chosen as it needs no server." in page and "All 12 tests pass." in page
    (old.vault / "why.md").unlink()
    assert "It was chosen" not in shown(old)


def test_the_example_shows_its_articles(example_site):
    stored = REPOSITORY / "content/vault/_generated/articles"
    files = list(stored.rglob("*.json"))
    assert files
    for file in files:
        page = example_site / file.relative_to(stored).with_suffix("") / "index.html"
        assert "Overview, written by a model" in page.read_text("utf-8"), file.name


def test_a_cited_commit_travels_among_cited_passages(wiki, tmp_path):
    subject = "Drain the Quokka queue before a shutdown"
    Coding(wiki, "drain", "Make Quokka stop cleanly.").edit("queue.py").commit(subject).end()
    packet = take(wiki, "2026-03")
    hand_in(wiki, packet, f"## lead\nThe queue is drained at shutdown. {line(packet, subject)}")
    wiki.configure(publish={"text": "cited"})
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "people/a")
    assert "The queue is drained" in shown(team, "timeline/2026-03/")
    assert not holds(team.vault, "git commit")
