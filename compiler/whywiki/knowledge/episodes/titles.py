"""An episode's title. Summaries that the session already holds come before anyone's sentence."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from whywiki.knowledge.episodes.commits import (
    is_routine,
    without_type,
)
from whywiki.knowledge.episodes.cutting import is_prompt
from whywiki.knowledge.episodes.delivered import (
    COMPARED_CHARS,
    by_bearing,
    is_own_work,
    is_undone,
    lasting,
    matters_among,
)
from whywiki.knowledge.episodes.headlines import (
    TITLE_WIDTH,
    Mood,
    bare_words,
    headlines_of,
    matter_terms,
    opening_sentences,
)
from whywiki.knowledge.episodes.model import Episode, MadeCommit, OpenedPullRequest, TitleSource
from whywiki.knowledge.episodes.passages import asking_prompts
from whywiki.knowledge.episodes.plans import PLAN, REJECTED, plan_title
from whywiki.knowledge.quotations.set_aside import blank_set_aside
from whywiki.model import Turn
from whywiki.text import lexicon
from whywiki.text.code import blank_fences
from whywiki.text.cues import Cue
from whywiki.text.excerpt import Excerpt
from whywiki.text.fitting import fitted, width
from whywiki.text.markup import plain
from whywiki.text.words import is_in_japanese, likeness, terms_of
from whywiki.vault.speech.injected import is_command

_FILE_ALONE = re.compile(r"@?(?:[^\s/]*/)*([^\s/]+\.md)")
_TROUBLE = Cue("episodes.trouble", whole_words=True)
_ANNOUNCEMENT = Cue("episodes.announcement")
_SIDE_WORK = Cue("episodes.side_work", whole_words=True)
_MIN_TERMS_ALONE = 3  # a shorter order or report leaves its subject to the talk around it
_MAX_NAMED_MATTERS = 3
_JOINED_WIDTH = 170
_LIKE_THE_PLAN = 0.5
_REPLY_CHARS = 3000
_MAX_NAMED_FILES = 3
_FIRST_SENTENCES = 4  # later ones are details
_SILENT_REJECTION = "(rejected)"

_Verdict = Literal["stands", "unclear", "turned down"]


class Title(NamedTuple):
    words: str
    source: TitleSource
    summary: Excerpt | None = None  # the body of the commit or pull request that gave it
    anchor: str = ""
    is_fitted: bool = False


class Setting(NamedTuple):
    """What an episode's title depends on outside it."""

    session_title: str | None  # a person's or the agent's, for the first episode
    has_earlier_commits: bool  # that no pull request has taken yet


class _Plan(NamedTuple):
    title: str
    verdict: _Verdict
    turns: list[Turn]  # from the plan up to the next one


def title_of(episode: Episode, turns: list[Turn], reports: list[Turn], setting: Setting) -> Title:
    """Return the best title for the episode that these turns make up."""
    for title in _candidates(episode, turns, reports, setting):
        words = title.words if title.is_fitted else _fitted(title.words)
        if words:
            return title._replace(words=words)
    return Title("", "request")


def _fitted(words: str, room: int = TITLE_WIDTH) -> str:
    return capitalised(fitted(plain(words), room))


def _candidates(
    episode: Episode, turns: list[Turn], reports: list[Turn], setting: Setting
) -> Iterator[Title]:
    prompts = asking_prompts(turns)
    commits = by_bearing(lasting(episode.commits), prompts)
    main = [made for made in commits if not is_routine(made.commit)]
    plans = _plans_in(turns)
    has_work = bool(episode.files or commits or reports)
    has_changes = bool(episode.files or commits)
    left = [_from_unused(plan) for plan in plans[-1:]]

    if not setting.has_earlier_commits:
        for opened in episode.pull_requests:
            if is_own_work(opened, episode, prompts):
                yield _from_request(opened)
    worked = next((plan for plan in reversed(plans) if _has_led_to_work(plan, reports)), None)
    if worked and is_undone(worked.title, episode.commits):
        worked = None
    if worked and worked.verdict == "stands":
        yield Title(worked.title, "plan", _from_commit(main[0]).summary if main else None)
    if main:
        yield _from_commits(main, turns)
    if worked and worked.verdict == "unclear" and _is_carried_out(worked.title, reports):
        yield Title(worked.title, "plan")
    if plans and plans[-1].verdict != "turned down" and not has_changes:
        yield from left
    if setting.session_title:
        yield Title(setting.session_title, "record")
    proposed = [
        title._replace(words=_worded("proposed", title.words))
        for title in map(_from_request, episode.pull_requests)
    ]
    if not episode.files:
        yield from proposed
    yield from _from_speech(prompts, reports, has_work)
    yield from _announced(turns) if has_changes else ()
    yield from _named_file(turns) if has_work else ()
    yield from _said(prompts[1:], "order")
    yield from _said(reports, "report")
    yield from proposed
    yield from () if has_changes else left  # or else the changes would pass for the plan's
    yield from _said(prompts[:1], "statement")
    yield from map(_from_commit, commits)
    yield from _last_resorts(episode, turns, prompts)


def _from_speech(prompts: list[Turn], reports: list[Turn], has_work: bool) -> Iterator[Title]:
    """Yield what the first request asks for and what the first report says was done."""
    orders = islice(_said(prompts[:1], "order"), 1) if has_work else ()
    yield from (order for order in orders if len(matter_terms(order.words)) >= _MIN_TERMS_ALONE)
    yield from (said for said in _said(reports[:1], "report") if not _SIDE_WORK.search(said.words))
    yield from _said(prompts[:1], "order", "question")
    yield from (said for said in _said(prompts[:1], "statement") if _TROUBLE.search(said.words))


def _announced(turns: list[Turn]) -> Iterator[Title]:
    """A prompt may only point at a task. Then the first reply says what the task is."""
    for reply in islice((turn for turn in turns if turn.role == "assistant"), 1):
        for sentence in opening_sentences(reply)[:_FIRST_SENTENCES]:
            if task := _ANNOUNCEMENT.match(sentence.text):
                for order in _said([Turn("user", task[1], reply.anchor)], "order"):
                    yield order._replace(source="reply")


def _from_unused(plan: _Plan) -> Title:
    wording = "refused" if plan.verdict == "turned down" else "planned"
    return Title(_worded(wording, plan.title), "plan")


def _said(turns: list[Turn], *moods: Mood) -> Iterator[Title]:
    for turn in turns:
        is_asked = turn.role == "user"
        is_anywhere = is_asked and "statement" not in moods
        said = turn if is_asked else _without_set_aside(turn)
        for headline in headlines_of(said) if is_anywhere else headlines_of(said, _FIRST_SENTENCES):
            is_item = bool(headline.sentence.marker)
            if is_asked:  # "- Folder: src" is one of a task's particulars
                is_detail = is_item and headline.mood == "statement"
            else:
                is_detail = is_item or len(matter_terms(headline.words)) < _MIN_TERMS_ALONE
            if headline.mood in moods and not is_detail:
                yield Title(headline.words, "request" if is_asked else "reply", anchor=turn.anchor)


def _without_set_aside(reply: Turn) -> Turn:
    """A line under "Rejected" would read as the episode's conclusion."""
    text = blank_set_aside(blank_fences(reply.text[:_REPLY_CHARS]))
    return Turn(reply.role, text, reply.anchor)


def _last_resorts(episode: Episode, turns: list[Turn], prompts: list[Turn]) -> Iterator[Title]:
    typed = [turn for turn in turns if is_prompt(turn)]
    names = list(dict.fromkeys(map(posixpath.basename, episode.files)))
    if names:
        listed = ", ".join(names[:_MAX_NAMED_FILES])
        wording = "edited_more" if len(names) > _MAX_NAMED_FILES else "edited"
        yield Title(_worded(wording, listed, "".join(turn.text for turn in typed[:3])), "files")
    replies = [turn for turn in turns if turn.role == "assistant"]
    yield from _said(prompts[1:], "question", "statement")
    for prompt in prompts:
        spoken = (bare_words(sentence.text) for sentence in opening_sentences(prompt))
        yield from (Title(words, "request") for words in spoken if matter_terms(words))
    yield from _said(replies[-1:], "report", "statement")
    for turn in [*typed, *replies]:
        yield Title(turn.text.strip().partition("\n")[0][:400], "request")


def _worded(name: str, words: str, sample: str = "") -> str:
    """Put words into one of the lexicon's forms of title, in the language of the sample."""
    forms = lexicon.entries("episodes", "ja" if is_in_japanese(sample or words) else "en")
    return forms[name][0].replace("{}", words)


def _named_file(turns: list[Turn]) -> Iterator[Title]:
    """A prompt may be only the name of a file that holds the task."""
    first = next((t.text for t in turns if is_prompt(t) and not is_command(t.text)), "")
    if named := _FILE_ALONE.fullmatch(first.strip()):
        yield Title(_worded("followed", named[1]), "files")


def _plans_in(turns: list[Turn]) -> list[_Plan]:
    """Return the plans that have a title, each with what the person made of it.

    Claude Code also logs a wordless rejection when a plan goes on to a new session.
    """
    plans: list[_Plan] = []
    for turn in turns:
        if (title := plan_title(turn)) or turn.label == PLAN:
            plans.append(_Plan(title or "", "stands", []))
        elif plans and turn.label == REJECTED:
            is_silent = turn.text == _SILENT_REJECTION
            plans[-1] = plans[-1]._replace(verdict="unclear" if is_silent else "turned down")
        elif plans:
            plans[-1].turns.append(turn)
    return [plan for plan in plans if plan.title]


def _has_led_to_work(plan: _Plan, reports: list[Turn]) -> bool:
    reported = {reply.anchor for reply in reports}
    return any(
        turn.anchor in reported or (turn.facts and (turn.facts.files or turn.facts.commits))
        for turn in plan.turns
    )


def _is_carried_out(plan: str, reports: list[Turn]) -> bool:
    reported = terms_of("\n".join(reply.text[:COMPARED_CHARS] for reply in reports))
    return likeness(terms_of(plan), reported) >= _LIKE_THE_PLAN


def _from_commits(ranked: list[MadeCommit], turns: list[Turn]) -> Title:
    """Name the main commit, and with it those that are about something else."""
    matters = matters_among(ranked, turns)
    title = _from_commit(matters[0])
    if len(matters) == 1:
        return title
    subjects = [_fitted(without_type(made.commit.subject)) for made in matters[:_MAX_NAMED_MATTERS]]
    while len(subjects) > 1 and width("; ".join(subjects)) > _JOINED_WIDTH:
        subjects.pop()
    words = "; ".join(subjects)
    if more := len(matters) - len(subjects):
        words += _worded("more_commits", str(more), words)
    return title._replace(words=words, is_fitted=True)


def _from_commit(made: MadeCommit) -> Title:
    summary = Excerpt(made.commit.body, made.anchor)
    return Title(without_type(made.commit.subject), "commit", summary)


def _from_request(opened: OpenedPullRequest) -> Title:
    summary = Excerpt(opened.pull_request.body, opened.anchor)
    return Title(without_type(opened.pull_request.title), "pull request", summary)


def capitalised(title: str) -> str:
    """Give a title a capital, unless it opens with a name from code."""
    first = title.partition(" ")[0]
    is_plain_word = not is_in_japanese(title) and first.isalpha() and first.islower()
    return title[0].upper() + title[1:] if is_plain_word else title
