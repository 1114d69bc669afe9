"""An entry of `decisions.yml` or of an export, with the names in it read."""

from typing import NamedTuple

from whywiki.knowledge.decisions.naming import Name, name_of
from whywiki.vault.curation import CurationEntry


class Correction(NamedTuple):
    entry: CurationEntry
    names: tuple[Name, ...]  # its subject, then the decision of `into`, `by` or `despite`
    scope: frozenset[str] | None = None  # the records of the export that it came with


def own_correction(entry: CurationEntry) -> Correction:
    """Read the names in an entry of `decisions.yml`."""
    if entry.action == "add":
        return Correction(entry, (Name("", record_id=entry.subject),))
    written = filter(None, (entry.subject, entry.into, entry.by, entry.despite))
    return Correction(entry, tuple(map(name_of, written)))
