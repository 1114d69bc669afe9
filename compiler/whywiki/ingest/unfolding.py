"""Replacing the cut, folded turns that version 0.2 made of documents and attachments."""

import re

from whywiki.ingest.matching import Matches
from whywiki.ingest.transcript import Section, Transcript, slot_of
from whywiki.sources.session import Message
from whywiki.vault.calls.layout import CUT_MARK
from whywiki.vault.speech.material import ARTIFACT, DOCUMENT

_OUR_ENDING = re.compile(rf"(?:\s*{CUT_MARK.pattern})?(?:\n\n→ .*)?", re.S)


def unfold(
    transcript: Transcript, messages: list[Message], matches: Matches, given: set[str]
) -> set[str]:
    """Remove each folded turn that a whole text replaces. Return the keys to leave out instead.

    A whole text would bring back words that the user has taken out of the folded turn. So would
    any later version of a document that the user has changed.
    """
    taken = set(matches.sections.values())
    folded: dict[float | None, list[Section]] = {}
    for section in transcript.sections:
        is_folded = section.slot[0] in ("tool", "system") and section.label != "result"
        if is_folded and section not in taken:
            folded.setdefault(section.slot[1], []).append(section)

    left_out: set[str] = set()
    replaced: set[Section] = set()
    is_document_changed = False
    for message in (message for message in messages if message.replaces):
        is_document = message.label in (DOCUMENT, ARTIFACT)
        if message.key in given:
            held = matches.sections.get(message.key)
            is_document_changed |= is_document and (not held or held.text != message.text)
            continue
        candidates = folded.get(slot_of(message)[1], [])
        old = next((each for each in candidates if _is_unedited(each, message)), None)
        if (candidates and not old) or (is_document and is_document_changed):
            left_out.add(message.key)
            is_document_changed |= is_document
        elif old:
            candidates.remove(old)
            replaced.add(old)
    transcript.discard(replaced)
    return left_out


def _is_unedited(section: Section, message: Message) -> bool:
    text, start = section.text, message.replaces or ""
    has_no_remark = section.stored.endswith("```")
    return (
        has_no_remark and text.startswith(start) and bool(_OUR_ENDING.fullmatch(text, len(start)))
    )
