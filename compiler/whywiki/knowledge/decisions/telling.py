"""The parts of a decision, in the same words for its page, `--json`, MCP and a MADR file."""

from typing import NamedTuple

from whywiki.knowledge.decisions.model import Decision


class Told(NamedTuple):
    text: str
    url: str | None  # of its turn, or None for what a person wrote in a correction


def told(decision: Decision, part: str) -> list[Told]:
    """Return a decision's `choice`, `reasons`, `rejected` or `outcome`, a person's words first."""
    lines = []
    if own := decision.own_words.get(part):
        lines.append(Told(own.text, None))
    quoted = decision.quoted(part)
    if part == "outcome":
        quoted = quoted + decision.quoted("deliveries")
    lines += [Told(excerpt.text, f"{record.url}#{excerpt.anchor}") for record, excerpt in quoted]
    if part == "outcome":
        for record, episode in decision.handed_on:
            if result := episode.result:
                lines.append(Told(result.text, f"{record.url}#{result.anchor}"))
            else:
                lines.append(Told(episode.title, episode.url))
    return lines
