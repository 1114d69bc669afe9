"""A fork's log replays its parent's. Each turn is recorded once, with the session that said it."""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from whywiki.ingest.matching import match
from whywiki.ingest.recorded import Account, Ledger
from whywiki.ingest.transcript import Transcript
from whywiki.model import SPOKEN
from whywiki.sources.session import Message, Session

_MIN_PREFIX_CHARS = 8


class Overlap(NamedTuple):
    lent: dict[str, list[Message]]  # what each of its own forks holds of it
    # Those that hold its first turns, where no log says which side is the fork.
    in_doubt: list[str]
    dropped: list[Message]  # what it replays


def drop_replay(session: Session, ledger: Ledger) -> Overlap:
    """Drop what other records hold, and find the parent."""
    prefix = session.parent_prefix or ""
    if len(prefix) >= _MIN_PREFIX_CHARS and not session.parent:
        leads = [name for name in ledger.accounts if name.startswith(prefix) and ":" not in name]
        session.parent = leads[0] if len(leads) == 1 else None
    # A log may write a line twice.
    session.messages = list({message.key: message for message in session.messages}.values())
    opening = islice((message for message in session.messages if message.speaker in SPOKEN), 2)
    holders = [ledger.owners.get(message.key, session.id) for message in opening]
    is_shared = bool(holders) and session.id not in holders
    if not is_shared and not (session.parent and set(holders) - {session.id}):
        return Overlap({}, [], [])

    own: list[Message] = []
    dropped: list[Message] = []
    lent: dict[str, list[Message]] = {}
    replayed: dict[str, None] = {}
    for message in session.messages:
        owner = ledger.owners.get(message.key, session.id)
        if owner != session.id and ledger.accounts[owner].parent != session.id:
            replayed[owner] = None
            dropped.append(message)
            continue
        own.append(message)
        if owner != session.id:
            lent.setdefault(owner, []).append(message)
    in_doubt = [] if session.parent else list(replayed)
    if replayed:
        session.messages = own
        session.parent = session.parent or in_doubt[-1]
        session.started = next((message.time for message in own if message.time), session.started)
        if own:
            session.tokens_in -= own[0].spent[0]
            session.tokens_out -= own[0].spent[1]
    return Overlap(lent, in_doubt, dropped)


def drop_old_replay(transcript: Transcript, dropped: list[Message], account: Account) -> None:
    """Remove the unedited copies of another record's turns that a note holds as its own."""
    # A place is a session's id and an entry's, and the old keys were made with this session's.
    as_own = [
        replace(message, place=f"{account.session_id} {message.place.partition(' ')[2]}")
        for message in dropped
    ]
    own_keys = set(account.keys.split()) - {message.key for message in dropped}
    matches = match(transcript, as_own, own_keys, is_reworded=True)
    transcript.discard(set(matches.sections.values()))
