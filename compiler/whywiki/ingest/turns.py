"""Bringing a note's turns up to date: adding, mending, and marking what was taken back."""

from whywiki.ingest.ledger import Account
from whywiki.ingest.matching import Matches, match, maybe_removed
from whywiki.ingest.transcript import Section, Transcript, mark_rewound, unmark_rewound
from whywiki.sources.session import Message, Session


def write_turns(transcript: Transcript, session: Session, account: Account) -> None:
    """Fill a new note."""
    _retract_stretches(transcript, session, account)
    for message in session.messages:
        transcript.add(message, transcript.next_number(message))
    account.rewound = " ".join(sorted(m.key for m in session.messages if m.is_rewound))
    account.missing = {}


def update_turns(transcript: Transcript, session: Session, account: Account, until: float) -> None:
    """Give a note what it lacks of the log. `until` is when the log that it last saw ended."""
    _retract_stretches(transcript, session, account)
    messages, keys = session.messages, account.keys.split()
    given = set(keys)
    matches = match(transcript, messages, given)
    earlier = {message.key for message in messages if message.time and message.time <= until}
    if not keys:  # without the ledger, the note's own date has to do
        given = earlier
    elif account.wording < session.wording:
        given |= earlier & maybe_removed(messages, matches, keys)

    # The note may have begun with a later log of the session, as after a revert in Codex.
    later = (each for each in transcript.sections if (each.slot[1] or 0) > (session.ended or 0))
    after_log = next(later, None) if account.rewound_times else None
    for message, following in zip(messages, _following(messages, matches), strict=True):
        if message.key in matches.outdated:
            transcript.rewrite(matches.sections[message.key], message)
        elif message.key not in matches.sections and message.key not in given:
            transcript.add(message, transcript.next_number(message), following or after_log)
    _update_marks(session, matches, account)


def _following(messages: list[Message], matches: Matches) -> list[Section | None]:
    """For each message, the next of the log's turns that the note holds."""
    found: list[Section | None] = []
    section = None
    for message in reversed(messages):
        found.append(section)
        section = matches.sections.get(message.key, section)
    return found[::-1]


def _update_marks(session: Session, matches: Matches, account: Account) -> None:
    """Each turn is marked once, so that a mark which the user removed does not return."""
    marked = set(account.rewound.split())
    for message in session.messages:
        section = matches.sections.get(message.key)
        if message.is_rewound and message.key not in marked:
            marked.add(message.key)
            if section:
                mark_rewound(section)
        # Only an export can return to a branch. A log that lacks the rewind is just older.
        elif not message.is_rewound and message.key in marked and session.is_snapshot:
            marked.remove(message.key)
            if section:
                unmark_rewound(section)
    account.rewound = " ".join(sorted(marked))


def _retract_stretches(transcript: Transcript, session: Session, account: Account) -> None:
    """Apply what one log takes back from another, in whichever order the two are read."""
    new = [times for times in session.rewound_times if times not in account.rewound_times]
    account.rewound_times = account.rewound_times + new
    for first, last in new:
        for section in transcript.sections:
            if int(first) <= (section.slot[1] or 0) <= int(last):
                mark_rewound(section)
    for first, last in account.rewound_times:
        for message in session.messages:
            if first <= (message.time or 0) <= last:
                message.retract()
