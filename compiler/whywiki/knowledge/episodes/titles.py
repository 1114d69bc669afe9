"""An episode's title. Summaries that the session already holds come before anyone's sentence."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from whywiki.knowledge.episodes.cutting import is_prompt, is_routine
from whywiki.knowledge.episodes.headlines import (
    TITLE_WIDTH,
    Mood,
    bare_words,
    headlines_of,
    matter_terms,
    opening_sentences,
)
from whywiki.knowledge.episodes.model import Episode, MadeCommit, TitleSource
from whywiki.knowledge.episodes.passages import asking_prompts
from whywiki.knowledge.episodes.plans import PLAN, REJECTED, plan_title
from whywiki.knowledge.quotations.set_aside import blank_set_aside
from whywiki.model import Turn
from whywiki.text import lexicon
from whywiki.text.code import blank_fences
from whywiki.text.excerpt import Excerpt
from whywiki.text.fitting import fitted
from whywiki.text.markup import plain
from whywiki.text.words import is_in_japanese, likeness, terms_of
from whywiki.vault.speech.injected import is_command

_COMMIT_TYPE = re.compile(
    r"(feat|fix|docs|chore|refactor|test|build|ci|perf|style)(?:\(([^()]+)\))?!?: +", re.I
)
_FILE_ALONE = re.compile(r"@?(?:[^\s/]*/)*([^\s/]+\.md)")
_MIN_REPORT_TERMS = 3
_COMPARED_CHARS = 1000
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


class Setting(NamedTuple):
    """What an episode's title depends on outside it."""

    session_title: str | None  # a person's or the agent's, for the first episode
    has_earlier_commits: bool  # that no pull request has taken yet


def title_of(episode: Episode, turns: list[Turn], reports: list[Turn], setting: Setting) -> Title:
    """Return the best title for the episode that these turns make up."""
    for title in _candidates(episode, turns, reports, setting):
        if words := capitalised(fitted(plain(title.words), TITLE_WIDTH)):
            return title._replace(words=words)
    return Title("", "request")


def _candidates(
    episode: Episode, turns: list[Turn], reports: list[Turn], setting: Setting
) -> Iterator[Title]:
    prompts = asking_prompts(turns)
    commits = _by_bearing(episode.commits, prompts)
    requests = [
        Title(
            _without_type(o.pull_request.title),
            "pull request",
            Excerpt(o.pull_request.body, o.anchor),
        )
        for o in episode.pull_requests
    ]
    main = [_from_commit(made) for made in commits if not is_routine(made.commit)]
    plan, verdict = _last_plan(turns)
    has_work = bool(episode.files or commits or reports)
    only_planned = [Title(_worded("planned", plan, plan), "plan")] if plan else []

    if not setting.has_earlier_commits:
        yield from requests
    if plan and verdict == "stands" and has_work:
        yield Title(plan, "plan", main[0].summary if main else None)
    yield from main
    if plan and verdict == "unclear" and _is_carried_out(plan, reports):
        yield Title(plan, "plan")
    if verdict != "turned down":
        yield from only_planned
    if setting.session_title:
        yield Title(setting.session_title, "record")
    if has_work:
        yield from _said(prompts[:1], "order")
        yield from _said(reports[:1], "report")
    yield from _said(prompts[:1], "order", "question")
    yield from _said(prompts[:1], "statement")
    yield from only_planned
    yield from _named_file(turns) if has_work else ()
    yield from _said(prompts[1:], "order")
    yield from _said(reports[1:], "report")
    yield from requests
    yield from map(_from_commit, commits)
    yield from _last_resorts(episode, turns, prompts)


def _said(turns: list[Turn], *moods: Mood) -> Iterator[Title]:
    for turn in turns:
        is_asked = turn.role == "user"
        is_anywhere = is_asked and "statement" not in moods
        said = turn if is_asked else _without_set_aside(turn)
        for headline in headlines_of(said) if is_anywhere else headlines_of(said, _FIRST_SENTENCES):
            is_detail = (
                headline.sentence.marker or len(matter_terms(headline.words)) < _MIN_REPORT_TERMS
            )
            if headline.mood in moods and (is_asked or not is_detail):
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


def _worded(name: str, words: str, sample: str) -> str:
    """Put words into one of the lexicon's forms of title, in the language of the sample."""
    forms = lexicon.entries("episodes", "ja" if is_in_japanese(sample) else "en")
    return forms[name][0].replace("{}", words)


def _named_file(turns: list[Turn]) -> Iterator[Title]:
    """A prompt may be only the name of a file that holds the task."""
    first = next((t.text for t in turns if is_prompt(t) and not is_command(t.text)), "")
    if named := _FILE_ALONE.fullmatch(first.strip()):
        yield Title(_worded("followed", named[1], named[1]), "files")


def _last_plan(turns: list[Turn]) -> tuple[str | None, _Verdict]:
    """Return the last plan's title, and what the person made of that plan.

    Claude Code also logs a wordless rejection when a plan goes on to a new session.
    """
    title = None
    verdict: _Verdict = "stands"
    for turn in turns:
        if (named := plan_title(turn)) or turn.label == PLAN:
            title, verdict = named, "stands"
        elif turn.label == REJECTED:
            verdict = "unclear" if turn.text == _SILENT_REJECTION else "turned down"
    return title, verdict


def _is_carried_out(plan: str, reports: list[Turn]) -> bool:
    reported = terms_of("\n".join(reply.text[:_COMPARED_CHARS] for reply in reports))
    return likeness(terms_of(plan), reported) >= _LIKE_THE_PLAN


def _by_bearing(commits: list[MadeCommit], prompts: list[Turn]) -> list[MadeCommit]:
    """A feature comes first, and then the commit that is most like the request."""
    if len(commits) < 2:
        return commits
    asked = terms_of(prompts[0].text[:_COMPARED_CHARS]) if prompts else frozenset()

    def bearing(made: MadeCommit) -> int:
        subject = made.commit.subject
        return len(asked & terms_of(subject)) + subject.lower().startswith("feat")

    return sorted(commits, key=bearing, reverse=True)


def _from_commit(made: MadeCommit) -> Title:
    return Title(
        _without_type(made.commit.subject), "commit", Excerpt(made.commit.body, made.anchor)
    )


def _without_type(subject: str) -> str:
    """Turn `feat(cli): add x` into `cli: add x`. The types `fix` and `docs` tell what was done."""
    prefix = _COMMIT_TYPE.match(subject)
    if not prefix or prefix[1].lower() in ("fix", "docs", "test"):
        return subject
    rest = subject[prefix.end() :]
    return f"{prefix[2]}: {rest}" if prefix[2] else rest


def capitalised(title: str) -> str:
    """Give a title a capital, unless it opens with a name from code."""
    first = title.partition(" ")[0]
    is_plain_word = not is_in_japanese(title) and first.isalpha() and first.islower()
    return title[0].upper() + title[1:] if is_plain_word else title
