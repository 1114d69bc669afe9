"""Bringing a note's turns up to date: adding, mending, and marking what was taken back."""

from contextlib import suppress

from msgspec.structs import replace

from whywiki.errors import SkipFile
from whywiki.ingest.matching import Matches, has_grown, match, maybe_removed
from whywiki.ingest.old_calls import completed, lacks_status
from whywiki.ingest.recorded import Account
from whywiki.ingest.transcript import Section, Transcript, mark_rewound, slot_of, unmark_rewound
from whywiki.ingest.unfolding import unfold
from whywiki.sources.session import Message, Session
from whywiki.vault.frontmatter import read_block
from whywiki.vault.speech.handwritten import ENDS_KEY
from whywiki.vault.write import with_values

_REST_OF_SECOND = 0.9999


def write_turns(transcript: Transcript, session: Session, account: Account) -> None:
    """Fill a new note."""
    _retract_stretches(transcript, session, account)
    messages = session.messages
    sections = [transcript.add(m, transcript.next_number(m)) for m in messages]
    _write_ends(transcript, [transcript.recorded_end(sections[-1], messages[-1])])
    account.rewound = " ".join(sorted(m.key for m in messages if m.is_rewound))
    account.missing, account.has_statuses = {}, True


def update_turns(
    transcript: Transcript, session: Session, account: Account, until: float, *, restore: bool
) -> None:
    """Give a note what it lacks of the log. `until` is when the log that it last saw ended."""
    messages, keys = session.messages, account.keys.split()
    given = set(keys)
    is_reworded = account.wording < session.wording
    matches = match(transcript, messages, given, is_reworded)
    earlier = {m.key for m in messages if m.time and round(m.time, 3) <= round(until, 3)}
    later = {m.key for m in messages if m.time and until} - earlier
    if lost := (later & given) - matches.sections.keys():
        _note_gap(transcript, messages, lost, matches, account)
    if not keys:  # without the ledger, the note's own date has to do
        given = earlier
    elif is_reworded:
        given |= earlier & maybe_removed(messages, matches, keys)
        given |= unfold(transcript, messages, matches, given)

    is_decisive = session.tells_what_stands and round(session.ended or 0, 3) >= round(until, 3)
    if is_decisive:
        _retract_erased(transcript, session, matches)
    _retract_stretches(transcript, session, account)
    before = transcript.encode()
    _complete_calls(transcript, messages, matches, account)
    _update_texts(transcript, session, given, matches, account, restore)
    _update_marks(session, matches, account, can_return=session.is_snapshot or is_decisive)
    held = [(matches.sections[m.key], m) for m in messages if m.key in matches.sections]
    # An older log may hold only the beginning of a turn that we wrote whole.
    held = [(section, m) for section, m in held if m.key not in matches.ahead]
    if transcript.encode() != before or any(s.text != m.text for s, m in held):
        _write_ends(transcript, [transcript.recorded_end(*pair) for pair in held])


def _update_texts(
    transcript: Transcript,
    session: Session,
    given: set[str],
    matches: Matches,
    account: Account,
    restore: bool,
) -> None:
    # The note may have begun with a later log of the session, as after a revert in Codex.
    later = (each for each in transcript.sections if (each.slot[1] or 0) > (session.ended or 0))
    after_log = next(later, None) if account.rewound_times else None
    messages = session.messages
    missing = account.missing = dict(account.missing)
    for message in messages:
        if message.key in missing:
            transcript.reserve(message, missing[message.key])
    for message, following in zip(messages, _following(messages, matches), strict=True):
        key, place = message.key, following or after_log
        if key in matches.sections:
            missing.pop(key, None)
            if key in matches.outdated or matches.sections[key].lacks_pictures(message):
                transcript.rewrite(matches.sections[key], message)
        elif key in missing and restore:
            matches.sections[key] = transcript.add(message, missing.pop(key), place)
        elif key not in given:
            number = transcript.next_number(message)
            matches.sections[key] = transcript.add(message, number, place)


def _note_gap(
    transcript: Transcript,
    messages: list[Message],
    lost: set[str],
    matches: Matches,
    account: Account,
) -> None:
    """The note was given turns later than any that it has seen: an older copy was put back."""
    account.missing, account.rewound = dict(account.missing), ""
    for message in messages:
        section = matches.sections.get(message.key)
        if message.key in lost and message.key not in account.missing:
            account.missing[message.key] = transcript.next_number(message)  # its anchor waits
        is_last_call = message.role == "tool" and [section] == transcript.sections[-1:]
        if section and is_last_call and has_grown(section, message):
            matches.outdated.add(message.key)


def _complete_calls(
    transcript: Transcript, messages: list[Message], matches: Matches, account: Account
) -> None:
    """Mend the calls that lack only their status, or text that an earlier release cut."""
    for message in messages:
        section = matches.sections.get(message.key)
        if not section or message.role != "tool" or section.text == message.text:
            continue
        if lacks_status(section.text, message.text):
            transcript.rewrite(section, message)
        elif not account.has_statuses and (text := completed(section.text, message.text)):
            transcript.rewrite(section, replace(message, text=text))
    account.has_statuses = account.has_statuses or bool(messages)


def _write_ends(transcript: Transcript, ends: list[str | None]) -> None:
    """Record where our text ends. Earlier entries stay while the user's text stands below them."""
    earlier = read_block(transcript.head).fields.get(ENDS_KEY, [""])
    in_use = transcript.remarked_ends("".join(earlier).split())
    if value := " ".join(sorted({*in_use, *filter(None, ends)})):
        with suppress(SkipFile):  # frontmatter that the user laid out in some other way
            transcript.head = with_values(transcript.head, {ENDS_KEY: value})


def _following(messages: list[Message], matches: Matches) -> list[Section | None]:
    """For each message, the next of the log's turns that the note holds."""
    found: list[Section | None] = []
    section = None
    for message in reversed(messages):
        found.append(section)
        section = matches.sections.get(message.key, section)
    return found[::-1]


def _update_marks(
    session: Session, matches: Matches, account: Account, *, can_return: bool
) -> None:
    """Each turn is marked once, so that a mark which the user removed does not return."""
    marked = set(account.rewound.split())
    for message in session.messages:
        section = matches.sections.get(message.key)
        if message.is_rewound and message.key not in marked:
            marked.add(message.key)
            if section:
                mark_rewound(section)
        # In most formats, a log that lacks the rewind is just older.
        elif not message.is_rewound and message.key in marked and can_return:
            marked.remove(message.key)
            if section:
                unmark_rewound(section)
    account.rewound = " ".join(sorted(marked))


def _retract_erased(transcript: Transcript, session: Session, matches: Matches) -> None:
    """Take back each prompt that has vanished from the log, and the replies that went with it."""
    held = set(matches.sections.values())
    in_use = {slot_of(message)[1] for message in session.messages}
    is_erased = False
    for section in transcript.sections:
        speaker, second = section.slot
        if section in held or second in in_use or not second or second > (session.ended or 0):
            is_erased = False
        elif is_erased or speaker == "user":
            is_erased = True
            session.retract_times(second, second + _REST_OF_SECOND)


def _retract_stretches(transcript: Transcript, session: Session, account: Account) -> None:
    """Apply what one log takes back from another, in whichever order the two are read."""
    new = sorted(set(session.rewound_times) - set(account.rewound_times))
    account.rewound_times = account.rewound_times + new
    for first, last in new:
        for section in transcript.sections:
            if int(first) <= (section.slot[1] or 0) <= int(last):
                mark_rewound(section)
    for first, last in account.rewound_times:
        for message in session.messages:
            if first <= (message.time or 0) <= last:
                message.retract()
