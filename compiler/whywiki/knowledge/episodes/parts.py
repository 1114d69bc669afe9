"""The parts of an episode: its request and discussion, the work, and the result."""

from itertools import islice
from typing import Literal

from whywiki.knowledge.episodes.cutting import is_prompt, matter_of
from whywiki.model import SPOKEN, Turn
from whywiki.text.excerpt import Excerpt
from whywiki.text.fitting import width
from whywiki.text.sentences import Sentence, sentences_of
from whywiki.vault.speech.injected import is_command

Part = Literal["discussion", "work", "result"]

_OPENING_CHARS = 3000
_SENTENCES_READ = 12
_ENOUGH_WIDTH, _MAX_WIDTH = 90, 320


def parts_of(turns: list[Turn]) -> list[Part]:
    """Say for each turn of one episode which part it belongs to."""
    parts: list[Part] = []
    has_worked = False  # since the person last spoke
    for turn, following in zip(turns, _following_roles(turns), strict=True):
        if turn.role in ("user", "note"):
            has_worked = False
            parts.append("discussion")
        elif turn.facts and (turn.facts.commits or turn.facts.pull_requests or turn.facts.checks):
            has_worked = True
            parts.append("result")
        elif turn.role not in SPOKEN:
            has_worked = has_worked or bool(turn.facts and turn.facts.files)
            parts.append("work")
        elif turn.label in ("Plan", "Question"):
            parts.append("discussion")
        elif following == "tool":
            parts.append("work")
        else:
            parts.append("result" if has_worked else "discussion")
    return parts


def _following_roles(turns: list[Turn]) -> list[str | None]:
    """For each turn, whether a tool call or the person comes next."""
    roles: list[str | None] = []
    upcoming = None
    for turn in reversed(turns):
        roles.append(upcoming)
        if turn.role in ("tool", "user"):
            upcoming = turn.role
    return roles[::-1]


def request_turn(turns: list[Turn]) -> Turn | None:
    """Return the first prompt that names a matter, or else the first that is no bare command."""
    prompts = [turn for turn in turns if is_prompt(turn)]
    for prompt in prompts:
        if matter_of(prompt.text):
            return prompt
    spoken = [prompt for prompt in prompts if not is_command(prompt.text)]
    return next(iter(spoken or prompts[-1:]), None)


def result_turn(turns: list[Turn]) -> Turn | None:
    """Return the reply that reports the last edits. A later one tends to say only "pushed"."""
    reported = closing = None
    has_new_edits = False
    for turn, part in zip(turns, parts_of(turns), strict=True):
        if turn.facts and turn.facts.files:
            has_new_edits = True
        elif turn.role == "assistant" and part == "result":
            closing = turn
            reported = turn if has_new_edits else reported
            has_new_edits = False
    return reported or closing


def opening_sentences(turn: Turn) -> list[Sentence]:
    """Return the first few sentences of a turn, headings among them."""
    opening = Turn(turn.role, turn.text[:_OPENING_CHARS], turn.anchor)
    return list(islice(sentences_of(opening), _SENTENCES_READ))


def opening_passage(turn: Turn | None) -> Excerpt | None:
    """Quote the first line of a turn that says something, in whole sentences."""
    if not turn:
        return None
    sentences = [s for s in opening_sentences(turn) if not s.is_heading and s.marker != "|"]
    telling = [s for s in sentences if matter_of(s.text) and not s.text.endswith((":", "："))]
    if not (first := next(iter(telling or sentences), None)):
        return None
    start = turn.text.find(first.text)
    if start < 0:
        return None
    end = start + len(first.text)
    for sentence in sentences[sentences.index(first) + 1 :]:
        further = turn.text.find(sentence.text, end) + len(sentence.text)
        is_enough = width(turn.text[start:end]) >= _ENOUGH_WIDTH
        if sentence.line != first.line or is_enough or width(turn.text[start:further]) > _MAX_WIDTH:
            break
        end = max(end, further)
    return Excerpt(turn.text[start:end], turn.anchor)
