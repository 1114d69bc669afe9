"""What `.recorded/` can give back to a log that was kept without what stood beside it."""

from whywiki.ingest.notes import Notes
from whywiki.ingest.recorded import Ledger
from whywiki.model import record_id
from whywiki.sources.session import Session
from whywiki.sources.values import digest

_ENTRY_POINTS = {digest(name): name for name in ("subagent", "schedule", "channel")}


def recover(session: Session, filed_under: str, ledger: Ledger, notes: Notes) -> None:
    """Fill in the session's id, title, folder and entry point. `filed_under` is a record's id."""
    parent, _, agent = session.id.partition(":")
    if agent and parent.startswith("agent-"):  # only its folder named its parent
        for name in ledger.accounts:
            candidate = name.partition(":")[0]
            if record_id(f"{candidate}:{agent}") == filed_under:
                session.id, session.parent = f"{candidate}:{agent}", candidate
                break
    if not (account := ledger.accounts.get(session.id)):
        return
    # The ledger holds only hashes, so a value returns if some note still has it.
    hashes = account.fields
    session.title = session.title or notes.values.get(hashes.get("title", ""))
    session.cwd = session.cwd or notes.values.get(hashes.get("cwd", ""))
    session.entry_point = _ENTRY_POINTS.get(hashes.get("entry_point", ""), session.entry_point)
