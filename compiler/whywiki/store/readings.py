"""Joining each record's reading to its notes, so that a new reading changes only their batch."""

from collections.abc import Mapping

from whywiki.model import Skip
from whywiki.store.batches import Group
from whywiki.store.deriving import Tie
from whywiki.vault.readings.files import ReadingFiles
from whywiki.vault.scan import NoteFile


def with_readings(
    groups: Mapping[Group, Group | None], ties: Mapping[Group, Tie | Skip], files: ReadingFiles
) -> dict[Group, Group | None]:
    """Add to `groups`, which maps a single note to the group that is loaded in its place."""
    joined = dict(groups)
    for single, tie in ties.items() if files else ():
        group = groups.get(single, single)
        if not (group and isinstance(first := group[0], NoteFile) and isinstance(tie, Tie)):
            continue
        if readings := files.of(tie.id, [note.path for note in group]):
            joined[single] = (first._replace(readings=readings), *group[1:])
    return joined
