"""Keeping only the sentences of a reply that their cited quotations bear out."""

import re
from collections.abc import Iterator

from msgspec import Struct

from whywiki.distill.claims import unsupported
from whywiki.distill.denials import reverses
from whywiki.distill.prompt import MAX_SENTENCES
from whywiki.text.cues import Cue
from whywiki.text.markup import unmarked
from whywiki.text.sentences import split_sentences
from whywiki.vault.privacy.masking import Masker
from whywiki.vault.summaries import DECIDED_AGAINST, NOT_CHOSEN, Sentence, Source

_MAX_CHARS = 500
_MAX_READ = 50  # sentences
_THINKING = re.compile(r"\A.*</think>|<think>.*", re.S)
_CITATION = r"[\[［【]\d{1,4}(?: ?[,，、] ?\d{1,4}){0,30}[\]］】]"
_CITATIONS = re.compile(rf" ?{_CITATION}(?:[,、]? ?{_CITATION})*+")
# A citation may stand on either side of the full stop.
_CITED_AFTER_STOP = re.compile(
    rf"(?:(?<=[。！？.!?])|(?<=[。！？.!?][\"”')」）]))({_CITATIONS.pattern}[.。]?)"
)
_LIST_MARK = re.compile(r"\A(?:[-*•>]|\d{1,2}[.)]) |\A・")
_REFUSAL = Cue("summaries.refusal")


class Dropped(Struct):
    text: str
    reason: str


def vet(reply: str, sources: list[Source], mask: Masker) -> tuple[list[Sentence], list[Dropped]]:
    kept: dict[str, Sentence] = {}
    dropped = []
    written = _sentences(mask(_THINKING.sub("", reply)))
    for _, sentence in zip(range(_MAX_READ), written, strict=False):
        marks = "".join(_CITATIONS.findall(sentence))
        cites = sorted({int(number) for number in re.findall(r"\d+", marks)})
        text = _CITATIONS.sub("", sentence).strip()
        for role in {source.role for source in sources}:  # small models copy the whole line
            text = text.removeprefix(f"({role}) ")
        if reason := _fault(text, cites, sources):
            dropped.append(Dropped(sentence[:_MAX_CHARS], reason))
        elif text in kept or len(kept) == MAX_SENTENCES:
            dropped.append(Dropped(sentence, "it repeats, or is one too many"))
        else:
            kept[text] = Sentence(text, cites)
    return list(kept.values()), dropped


def _fault(text: str, cites: list[int], sources: list[Source]) -> str | None:
    if not cites:
        return "it cites nothing"
    if cites[0] < 1 or cites[-1] > len(sources):
        return "it cites a quotation that was not supplied"
    if len(text) > _MAX_CHARS:
        return f"it is over {_MAX_CHARS} characters"
    roles = {sources[n - 1].role for n in cites}
    if roles <= {NOT_CHOSEN, DECIDED_AGAINST} and not _REFUSAL.search(text):
        return "it cites only what was not chosen, and does not say so"
    stated = [sources[n - 1] for n in cites]
    if reverses(text, [s.text for s in stated if s.role not in (NOT_CHOSEN, DECIDED_AGAINST)]):
        return "it says the opposite of its source"
    return unsupported(text, [sources[n - 1].text for n in cites], [s.text for s in sources])


def _sentences(reply: str) -> Iterator[str]:
    for raw in reply.splitlines():
        line = _LIST_MARK.sub("", " ".join(unmarked(raw, keep_backticks=True).split()))
        pieces = _CITED_AFTER_STOP.split(line)
        for text, citations in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            if sentences := split_sentences(text):
                yield from sentences[:-1]
                yield sentences[-1] + citations
