"""What a model reads in a session: how it is checked, stored, shown and taken back."""

import json

import pytest

from conftest import Wiki, session
from distilling import QUEUE, USUAL, answer_to, distill, hand_in, take

PLAIN = "The nightly job now lives in Wombat."
READ = {
    "title": "Keep the nightly job in Wombat",
    "choice": PLAIN,
    "reason": "ran out of memory",
    "topics": ["night shift"],
    "en": ["why did the zebra scheduler move?"],
    "ja": ["夜間バッチを移したのはなぜ？"],
}
LATER = "The nightly job has a new home, Numbat."
MOVED = {"title": "Move the nightly job to Numbat", "choice": LATER, "topics": ["night shift"]}


def job(reply=PLAIN, *more, **fields):
    fields = {"project": "shop", "session_id": "first"} | fields
    return session("The cron box ran out of memory again.", reply, *more, **fields)


@pytest.fixture
def wiki(wiki):
    wiki.add("job.md", job())
    return wiki


def add_later(wiki, **fields):
    wiki.add("later.md", job(LATER, date="2026-05-01", session_id="second", **fields))


def by_title(wiki):
    return {row["title"]: row for row in wiki.rows("decisions")}


def correct(wiki, text):
    (wiki.root / "decisions.yml").write_text(text, "utf-8")


def holds(folder, words):
    return any(words.encode() in f.read_bytes() for f in folder.rglob("*") if f.is_file())


def test_a_reading_gives_decisions_episodes_topics_and_search_phrases(wiki):
    add_later(wiki)
    assert wiki.rows("decisions") == []
    distill(wiki, READ, MOVED)
    row = by_title(wiki)[READ["title"]]
    assert (row["choice"], row["weight"], row["title_written_by"]) == ([PLAIN], "major", "Scripted")
    assert row["reason"] == ["The cron box ran out of memory again."]
    assert {e["title"] for e in wiki.rows("episodes")} == {"Choosing how things are stored"}
    assert len(wiki.rows("decisions", "--topic", "night shift")) == 2
    assert wiki.found("zebra") == wiki.found("夜間バッチ") == ["job.md"]
    wiki.run("build", "--strict")
    assert "Title by a model (Scripted)" in wiki.page(row["url"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"choice": [99]}, "choice: line 99 is not among this session's lines, 1 to 2"),
        ({"reason": [4]}, "reason: line 4 is not among"),
        ({"choice": []}, "cite the line that states it"),
        ({"title": "Keep 12 nightly jobs"}, "does not say '12'"),
        ({"title": "Keep the job in Numbat"}, "does not say 'Numbat'"),
        ({"title": "Numbat に夜間処理を置く"}, "does not say 'Numbat'"),
        ({"ja": []}, "ja: give 1 to"),
        ({"replaces": ["K1"]}, "no known decision 'K1'"),
        ({"weight": "huge"}, "weight"),
        ({"reasons": [1]}, "unknown field `reasons`"),
    ],
)
def test_a_refusal_says_what_to_mend_and_stores_nothing(wiki, change, message):
    add_later(wiki)
    packet = take(wiki)
    answer = answer_to(packet["prompt"], READ)
    answer["sessions"][0]["decisions"][0] |= change
    assert message in hand_in(wiki, packet, answer, code=1).stderr
    assert not (wiki.vault / "_generated").exists()
    hand_in(wiki, packet, answer_to(packet["prompt"], READ))


def test_an_answer_is_read_as_models_write_it_and_must_be_whole(wiki):
    packet = take(wiki)
    assert "no JSON" in hand_in(wiki, packet, "", code=1).stderr
    assert "each of the sessions" in hand_in(wiki, packet, {"sessions": []}, code=1).stderr
    text = json.dumps(answer_to(packet["prompt"], READ), ensure_ascii=False)
    hand_in(wiki, packet, f"Here it is:\r\n```json\r\n{text}\r\n```".encode("utf-8-sig"))
    assert "answered already" in hand_in(wiki, packet, text, code=1).stderr


def test_only_new_turns_are_read_and_until_then_the_rules_serve(wiki):
    distill(wiki, READ)
    wiki.add("job.md", job(PLAIN, QUEUE, "Agreed."))
    assert sorted(row["rule"] == "reading" for row in wiki.rows("decisions")) == [False, True]
    packet = distill(wiki, USUAL)[0]
    assert QUEUE in packet["prompt"] and PLAIN not in packet["prompt"]
    assert set(by_title(wiki)) == {READ["title"], USUAL["title"]}


@pytest.mark.parametrize("is_one_turn", [True, False])
def test_a_long_session_is_split_and_nothing_is_cut(wiki, is_one_turn):
    sentences = [f"Step {n} of the long haul went as planned." for n in range(900)]
    turns = [" ".join(sentences[n : n + 30]) for n in range(0, 900, 30)]
    wiki.add("job.md", session(*([" ".join(turns)] if is_one_turn else turns)))
    packets = distill(wiki, options=("--size", 5000))
    sent = "".join(packet["prompt"] for packet in packets)
    assert len(packets) > 2 and max(packet["tokens"] for packet in packets) <= 5000
    assert all(sent.count(f" {sentence}\n") == 1 for sentence in sentences)


def test_a_decision_keeps_its_id_and_corrections(wiki):
    wiki.add("job.md", job(PLAIN, QUEUE, "Agreed."))
    [before] = wiki.rows("decisions")
    correct(wiki, f"- {{retitle: {before['id']}, to: Ours}}\n")
    distill(wiki, USUAL)
    [after] = wiki.rows("decisions")
    assert (after["id"], after["title"], after["rule"]) == (before["id"], "Ours", "reading")
    assert after["title_written_by"] is None


def test_what_the_model_passed_over_leaves_the_log_unless_a_person_confirmed_it(wiki):
    wiki.add("job.md", job(PLAIN, QUEUE, "Agreed."))
    [before] = wiki.rows("decisions")
    distill(wiki)
    assert wiki.rows("decisions") == []
    correct(wiki, f"- confirm: {before['id']}\n")
    assert [row["title"] for row in wiki.rows("decisions")] == [before["title"]]


def test_a_decision_that_a_person_added_is_not_listed_twice(wiki):
    correct(wiki, f"- {{add: {wiki.record('job.md')['id']}, quote: {PLAIN}}}\n")
    [before] = wiki.rows("decisions")
    distill(wiki, READ)
    assert [row["id"] for row in wiki.rows("decisions")] == [before["id"]]


def test_a_hide_holds_when_the_model_cites_other_words(wiki, tmp_path):
    restated = "The job queue is on Quokka, which needs no server."
    wiki.add("job.md", job(PLAIN, QUEUE, restated))
    correct(wiki, "".join(f"- hide: {row['id']}\n" for row in wiki.rows("decisions")))
    distill(wiki, USUAL | {"choice": restated}, episode_title="Settling on Quokka")
    assert wiki.rows("decisions") == []
    wiki.run("build")
    wiki.run("export", tmp_path / "out")
    for folder in (wiki.site, tmp_path / "out"):
        assert not holds(folder, USUAL["title"]) and not holds(folder, "Settling on")


@pytest.mark.parametrize("how", ["private", "span", "filtered", "masked"])
def test_withholding_hides_a_reading_and_others_lose_only_their_links(wiki, tmp_path, how):
    add_later(wiki)
    distill(wiki, READ, MOVED, replaced=[{"earlier": 1, "later": 2, "sure": True}])
    if how == "private":
        wiki.add("job.md", job(private="true"))
    elif how == "span":  # in a turn that the decision's choice does not cite
        wiki.add("job.md", job().replace("cron box", "<private>cron box</private>"))
    elif how == "masked":
        wiki.configure(mask=["lives in"])
    else:
        wiki.configure(publish={"exclude": {"path": "job.md"}})
    wiki.run("build")
    wiki.run("export", tmp_path / "out")
    for folder in (wiki.site, tmp_path / "out"):
        assert holds(folder, MOVED["title"]) and not holds(folder, READ["title"])
    assert not holds(tmp_path / "out", "zebra") and not holds(tmp_path / "out", '"replaces"')
    assert bool(wiki.found("zebra")) is (how == "filtered")


def test_a_comparison_links_decisions_with_evidence_and_can_be_overruled(wiki):
    add_later(wiki)
    hand_in(wiki, packet := take(wiki), answer_to(packet["prompt"], READ, MOVED))
    packet = take(wiki)
    backwards = {"replaced": [{"earlier": 2, "later": 1, "sure": True}]}
    assert "the earlier one is the lower" in hand_in(wiki, packet, backwards, code=1).stderr
    hand_in(wiki, packet, {"replaced": [{"earlier": 1, "later": 2, "sure": True}]})
    later, earlier = wiki.rows("decisions")
    assert (earlier["status"], earlier["superseded_by"]) == ("superseded", later["id"])
    wiki.run("build")
    page = wiki.page(earlier["url"])
    assert LATER in page and "As a model read it (Scripted)" in page

    correct(wiki, f"- confirm: {earlier['id']}\n")
    row = by_title(wiki)[READ["title"]]
    assert (row["status"], row["may_be_replaced_by"]) == ("accepted", [later["id"]])
    correct(wiki, f"- {{stands: {earlier['id']}, despite: {later['id']}}}\n")
    row = by_title(wiki)[READ["title"]]
    assert (row["status"], row["may_be_replaced_by"]) == ("accepted", [])


def test_a_later_reading_is_told_of_standing_decisions_and_topics(wiki):
    distill(wiki, READ)
    add_later(wiki)
    prompt = distill(wiki, MOVED | {"replaces": ["K1"]})[0]["prompt"]
    assert f"K1 2026-04-08 {READ['title']}" in prompt and "Known topics: night shift" in prompt
    assert by_title(wiki)[READ["title"]]["status"] == "superseded"


@pytest.mark.parametrize("text", ["speech", "cited"])
@pytest.mark.parametrize("session_id", ["first", None])
def test_readings_travel_with_an_export(wiki, tmp_path, text, session_id):
    wiki.configure(**({"publish": {"text": text}} if text == "cited" else {}))
    wiki.add("job.md", job(session_id=session_id))
    add_later(wiki)
    distill(wiki, READ, MOVED, replaced=[{"earlier": 1, "later": 2, "sure": False}])
    team = Wiki(tmp_path / "team")
    wiki.run("export", team.vault / "ana")
    later, earlier = team.rows("decisions")
    assert (earlier["title"], earlier["weight"]) == (READ["title"], "major")
    assert earlier["may_be_replaced_by"] == [later["id"]]
    assert earlier["title_written_by"] == "Scripted"
    assert distill(team) == []
    assert bool(team.found("zebra")) is (text != "cited")


@pytest.mark.parametrize("text, cause", [('{"version": 2}', "version 2"), ("{", "truncated")])
def test_a_bad_file_is_named_and_kept(wiki, text, cause):
    distill(wiki, READ)
    [file] = (wiki.vault / "_generated/readings").iterdir()
    file.write_text(text)
    for said in (wiki.run("distill", "--next").stderr, wiki.run("build").stderr):
        assert file.name in said and cause in said
    assert file.read_text() == text


def test_an_edited_file_stays_text_and_cannot_put_words_in_a_records_mouth(wiki):
    distill(wiki, READ)
    [file] = (wiki.vault / "_generated/readings").iterdir()
    written = file.read_text("utf-8").replace(READ["title"], "<img src=x> ana@example.com")
    file.write_bytes(written.replace("\n", "\r\n").encode("utf-8-sig"))
    wiki.run("build")
    page = wiki.page(wiki.rows("decisions")[0]["url"])
    assert "&lt;img src=x&gt;" in page and "ana@example.com" not in page
    file.write_text(written.replace(PLAIN, "Never said."), "utf-8")
    assert wiki.rows("decisions") == []


def test_a_new_reading_rebuilds_only_its_batch(wiki, monkeypatch):
    monkeypatch.setattr("whywiki.store.batches._MAX_BATCH_BYTES", 1)
    add_later(wiki, project="other")
    wiki.rows("decisions")
    before = set((wiki.root / ".whywiki/derived").glob("*.gists"))
    distill(wiki, READ, options=("--project", "shop"))
    wiki.rows("decisions")
    after = set((wiki.root / ".whywiki/derived").glob("*.gists"))
    assert (len(before), len(after), len(before & after)) == (2, 2, 1)


def test_an_unsound_outcome_or_question_is_dropped_and_the_rest_is_kept(wiki):
    add_later(wiki)
    packet = take(wiki)
    answer = answer_to(packet["prompt"], READ)
    unsound = {"outcome": [1], "en": ["why no okapi in Numbat?", "why 0 giraffes in the URL?"]}
    answer["sessions"][0]["decisions"][0] |= unsound
    hand_in(wiki, packet, answer)
    assert by_title(wiki)[READ["title"]]["outcome"] == []
    assert (wiki.found("okapi"), wiki.found("giraffes")) == ([], ["job.md"])
