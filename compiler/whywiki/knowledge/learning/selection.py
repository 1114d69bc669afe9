"""The part of a long file of reflections that a brief needs compiled."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from whywiki.knowledge.learning.ideas import spelt_out
from whywiki.vault.reflections.model import Reflection

_RECENT, _REPEATED = 200, 20


def searchable(entry: Reflection) -> tuple[str, str]:
    """Return an entry's head, which says what it was about, and the rest of its text."""
    rest = (entry.outcome, entry.root_cause, entry.lesson, *(value for _, value in entry.others))
    head = "\n".join((entry.title, entry.hypothesis or entry.lesson, *entry.tags))
    return spelt_out(head), "\n".join(rest)


def of_general_use(entries: Sequence[Reflection]) -> list[Reflection]:
    """Choose with no task to go by: the latest, and the lessons that came up most often."""
    counts = Counter(entry.lesson for entry in entries if entry.lesson)
    repeated = {lesson for lesson, count in counts.most_common(_REPEATED) if count > 1}
    last = {entry.lesson: entry for entry in entries if entry.lesson in repeated}
    return [*last.values(), *entries[-_RECENT:]]


def with_context(chosen: Sequence[Reflection], entries: Sequence[Reflection]) -> list[Reflection]:
    """Add the entries that repeat, settle or are settled by the chosen, in their own order."""
    texts = {text for entry in chosen for text in (entry.hypothesis, entry.lesson) if text}
    found = {*chosen, *(e for e in entries if e.hypothesis in texts or e.lesson in texts)}
    names = {name for entry in found for name in (entry.id, entry.task_id) if name}
    settlers = [entry for entry in entries if entry.settles]
    for entry in chain(settlers, reversed(settlers)):  # down a chain of them, and back up
        if entry in found or not names.isdisjoint((*entry.settles, entry.id, entry.task_id)):
            names.update(filter(None, (*entry.settles, entry.id, entry.task_id)))
    settled = names.intersection(name for entry in settlers for name in entry.settles)
    found.update(entry for entry in settlers if entry.id in names)
    return [e for e in entries if e in found or e.id in settled or e.task_id in settled]
