"""All the corrections that apply to one wiki: those of the exports in it, then its own."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from whywiki.config import Settings
from whywiki.errors import SkipFile
from whywiki.knowledge.decisions.correction import Correction, own_correction
from whywiki.knowledge.decisions.naming import Name
from whywiki.model import Record
from whywiki.store.catalog import Catalog
from whywiki.vault import scan
from whywiki.vault.curation import CurationEntry, read_curation
from whywiki.vault.shared_corrections import SharedCorrections, corrections_files, read_corrections

if TYPE_CHECKING:
    from whywiki.knowledge.decisions.curate import Curation


class Corrections:
    def __init__(self, catalog: Catalog, notes: Sequence[scan.NoteFile]) -> None:
        self._catalog, self._notes = catalog, notes
        self.problems: list[str] = []
        self._all: list[Correction] = []
        self._unread: set[str] = set()
        for path in corrections_files(catalog.skips):
            records = self._records_under(posixpath.dirname(path))
            try:
                shared = read_corrections(catalog.project.vault / path)
                self._all += _of_export(shared, records, catalog.project.settings)
            except SkipFile as error:
                # Any decision there may be one that its author hid.
                self._unread.update(records.values())
                self.problems.append(f"{path}: {error}. That folder's decisions are left out")
        self._all += map(own_correction, read_curation(catalog.project))

    def __bool__(self) -> bool:
        return bool(self._all)

    @property
    def key(self) -> object:
        """What a cache of anything that shows decisions depends on."""
        listed = [(entry, names, sorted(scope or ())) for entry, names, scope in self._all]
        return listed, sorted(self._unread)

    def curation(self, load: Callable[[str], Record]) -> Curation:
        """Return what the decision log needs to apply them."""
        from whywiki.knowledge.decisions.curate import Curation

        if not self._all:
            return Curation(unread=frozenset(self._unread))
        from whywiki.store.lost_ids import Recovery

        project = self._catalog.project
        recover = Recovery(project, self._catalog.batches, self._notes)
        return Curation(self._all, load, project.settings.zone, recover, frozenset(self._unread))

    def _records_under(self, folder: str) -> dict[str, str]:
        """The ids of a folder's records, by their paths from it."""
        prefix = f"{folder}/" if folder else ""
        return {
            unicodedata.normalize("NFC", note.path.removeprefix(prefix)): record_id
            for record_id, group in self._catalog.groups.items()
            for note in group
            if note.path.startswith(prefix)
        }


def _of_export(
    shared: SharedCorrections, records: Mapping[str, str], settings: Settings
) -> Iterator[Correction]:
    from whywiki.vault.privacy.masking import masker_of

    mask = masker_of(settings)
    scope = frozenset(records[note] for note in shared.notes if note in records)
    for one in shared.entries:
        places = [one.subject, one.other] if one.other else [one.subject]
        if all(records.get(place.note) in scope for place in places):
            quote, reason, title = mask(one.quote), mask(one.reason), mask(one.title)
            outcome, weight = mask(one.outcome), one.weight
            entry = CurationEntry(
                one.action, "", 0, quote, reason, title, to=title, outcome=outcome, weight=weight
            )
            names = tuple(Name("", place.mark, records[place.note]) for place in places)
            yield Correction(entry, names, scope)
