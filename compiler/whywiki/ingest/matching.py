"""Which turn of a note holds which message of the log, once either side has changed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whywiki.ingest.transcript import Section, Slot, Transcript, slot_of
from whywiki.model import SPOKEN, Role
from whywiki.sources.session import Message, answered_key, message_key
from whywiki.vault.speech.material import MATERIAL_LABELS

_MAX_REPEATS = 8  # of one text within one entry of a log
_MAX_CANDIDATES = 50  # turns of one side within one second that are compared with a message


class Matches(NamedTuple):
    sections: dict[str, Section]  # by message key
    outdated: set[str]  # keys whose section is our own older text, which the user has not edited
    ahead: set[str]  # keys whose section is our own text, and goes on where this log ends
    former_keys: dict[str, str]  # the key that each reworded message had
    folded_keys: set[str]  # of tool and system turns still in the note that are now read otherwise


def match(
    transcript: Transcript, messages: Sequence[Message], known: set[str], is_reworded: bool
) -> Matches:
    """Pair messages with sections: by their words, by their older words, then by their time.

    `known` holds the keys that the note was given. `is_reworded` says that the reader has changed.
    """
    matches = Matches(transcript.match(messages), set(), set(), {}, set())
    taken = set(matches.sections.values())
    free: dict[Slot, list[Section]] = {}
    for section in transcript.sections:
        if section not in taken:
            free.setdefault(section.slot, []).append(section)

    current = {message.key for message in messages}
    unlabelled = {slot_of(m) for m in messages if not m.label and m.key not in matches.sections}
    edited: dict[Slot, list[Message]] = {}
    for message in messages:
        if message.key in matches.sections:
            continue
        if message.key not in known:
            matches.folded_keys.update(_folded_keys(message, free))
        candidates = free.get(slot_of(message), [])
        for section in candidates[:_MAX_CANDIDATES]:
            # A document and the words beside it share a second, and neither becomes the other.
            is_material = {section.label, message.label} & MATERIAL_LABELS
            if is_material and section.label != message.label and slot_of(message) in unlabelled:
                continue
            former = _former_key(section, message, known)
            is_ours = former is not None and former not in current
            if is_ours or (message.key not in known and has_grown(section, message)):
                candidates.remove(section)
                matches.sections[message.key] = section
                if not is_reworded and section.text.startswith(message.text):
                    matches.ahead.add(message.key)
                else:
                    matches.outdated.add(message.key)
                if former:
                    matches.former_keys[message.key] = former
                break
        else:
            if message.key in known:
                edited.setdefault(slot_of(message), []).append(message)

    for slot, waiting in edited.items():
        if len(waiting) == len(sections := free.get(slot, [])):
            matches.sections.update(zip((m.key for m in waiting), sections, strict=True))
    return matches


def maybe_removed(messages: Sequence[Message], matches: Matches, keys: list[str]) -> set[str]:
    """Find the reworded messages that the user may have edited or removed in their old wording.

    `keys` are those that the note was given, in order. One that no message accounts for belonged
    to such a turn, so every unknown message between the same two neighbours is in doubt.
    """
    places = {key: place for place, key in enumerate(keys)}
    accounted = {message.key for message in messages} | set(matches.former_keys.values())
    accounted |= matches.folded_keys
    strays = [0]  # how many keys before each place nothing accounts for
    for key in keys:
        strays.append(strays[-1] + (key not in accounted and answered_key(key) not in accounted))

    doubtful: set[str] = set()
    waiting: list[str] = []
    last = 0
    for message in messages:
        place = places.get(matches.former_keys.get(message.key, message.key))
        if place is None:
            waiting.append(message.key)
            continue
        if strays[place] != strays[last]:
            doubtful.update(waiting)
        waiting, last = [], place
    if strays[-1] != strays[last]:
        doubtful.update(waiting)
    return doubtful


def _former_key(section: Section, message: Message, known: set[str]) -> str | None:
    """A key is a hash of an entry and its words, so it proves that a turn was never edited."""
    if message.speaker not in SPOKEN:
        return None
    for repeat in range(1, _MAX_REPEATS + 1):
        key = message_key(message.place, message.speaker, section.text, repeat)
        if key in known:
            return key
    return None


def _folded_keys(message: Message, free: dict[Slot, list[Section]]) -> Iterator[str]:
    """The keys that folded turns of the message's second have, if its entry gave them."""
    roles: tuple[Role, ...] = ("tool", "system")
    for role in roles:
        for section in free.get((role, slot_of(message)[1]), [])[:_MAX_CANDIDATES]:
            for repeat in range(1, _MAX_REPEATS + 1):
                key = message_key(message.place, role, section.label, repeat)
                yield from (key, answered_key(key))


def has_grown(section: Section, message: Message) -> bool:
    """Tell whether the section holds the message's beginning: a call with no result yet."""
    return message.text.startswith(section.text + "\n")
