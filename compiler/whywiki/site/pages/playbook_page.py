"""The playbook. Every line is a reflection's own words, and links to it."""

from whywiki.knowledge.learning.certainty import has_failed
from whywiki.knowledge.learning.playbook import Contradiction, Play, Playbook
from whywiki.knowledge.learning.strategy import Review
from whywiki.locales import Labels
from whywiki.site.pages.learning_parts import badge, citations, cited, quoted
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.site.pages.strategy_page import STRATEGY_URL

PLAYBOOK_URL = "memory/playbook/"


def playbook_page(
    playbook: Playbook, priorities: list[Play], review: Review | None, labels: Labels
) -> Page:
    plays = {
        "priorities": priorities,
        "worked": playbook.with_news("good"),
        "did_not_work": playbook.with_news("bad"),
        "held": playbook.without_news("held"),
        "refuted": playbook.without_news("refuted"),
        "contradictions": [],
        "to_try": playbook.to_try,
        "noted": playbook.without_news("done", "noted"),
    }
    items = {key: [_play(play, labels) for play in own] for key, own in plays.items()}
    items["contradictions"] = [_contradiction(each, labels) for each in playbook.contradictions]
    if review and review.advice == "withdraw":
        evidence = citations([r.entry for r in (review.baseline, review.latest) if r], labels)
        link = Link(review.strategy.focus, STRATEGY_URL)
        items["priorities"].insert(0, Item(link, [badge("advice:withdraw", labels), *evidence]))
    counted = [key for key in ("worked", "did_not_work", "held", "refuted", "to_try") if items[key]]
    sections = [
        Section(key.replace("_", "-"), labels[f"learning:{key}"], "decisions", own)
        for key, own in items.items()
    ]
    facts = [labels[f"tally:{key}"].format(len(items[key])) for key in counted]
    return Page(PLAYBOOK_URL, labels["playbook"], facts, sections)


def _play(play: Play, labels: Labels) -> Item:
    last = play.entries[-1]
    key = f"result:{play.result}"
    facts: list[Fact] = [badge(key, labels, play.news)] if key in labels else []
    if play.result in ("held", "refuted") and has_failed(last):
        facts.append(badge("result:failed", labels))
    facts += [labels["times"].format(len(play.entries))] if len(play.entries) > 1 else []
    heading = _heading(play)
    lesson = f"{labels['lesson_is']} {play.text}" if play.text != heading else ""
    seen = (
        f"{labels['outcome_is']} {last.outcome}" if last.outcome and play.result != "next" else ""
    )
    quote = quoted(f"{lesson} {seen}", last) if lesson or seen else None
    return Item(quoted(heading, last), facts + citations(play.entries, labels), quote)


def _heading(play: Play) -> str:
    """What was tried: under "Refuted", a lesson would read as the thing refuted."""
    if play.result in ("next", "done", "noted"):
        return play.text
    if play.hypothesis and play.result != "failed":
        return play.hypothesis.text
    return play.entries[-1].name


def _contradiction(clash: Contradiction, labels: Labels) -> Item:
    earlier, later = clash.earlier, clash.later
    facts: list[Fact] = []
    for entry in (earlier, later):
        facts.append(cited(entry, labels))
        facts += [badge(f"result:{entry.verdict}", labels)] if clash.field == "hypothesis" else []
    if clash.field == "lesson":
        return Item(quoted(later.lesson, later), facts, quoted(earlier.lesson, earlier))
    claims = dict.fromkeys(filter(None, (earlier.hypothesis, later.hypothesis)))
    story = quoted(f"{earlier.outcome} ⇄ {later.outcome}", later)
    return Item(quoted(" ⇄ ".join(claims) or earlier.name, earlier), facts, story)
