"""Renamed repositories: the projects that the records prove to be one, and their present names."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from whywiki.model import Record
from whywiki.vault.checkouts import repository_name

Renames = Mapping[str, str]  # each former name, with the present one


def project_key(name: str | None) -> str:
    """Return a project's name as it is compared. A note may write it as a link."""
    return (name or "").strip("[]").lower()


def renames_among(records: Sequence[Record], chosen_names: Collection[str]) -> Renames:
    """Find the projects that were renamed. A name that the owner chose is never replaced."""
    chosen = set(map(project_key, chosen_names))
    proofs = defaultdict(list)
    for day, old, new in sorted(_proofs(records, chosen)):
        proofs[old].append((day, new))
    renames: dict[str, str] = {}
    for old in sorted(proofs, key=lambda name: proofs[name][-1], reverse=True):
        new = _present_name(proofs[old][-1][1], renames)
        others = {_present_name(name, renames) for _, name in proofs[old]} - {old, new}
        # One folder's name may serve several repositories, and then it is none of them.
        if new != old and not others:
            renames[old] = new
    return {old: _present_name(old, renames) for old in sorted(renames)}


def _proofs(records: Sequence[Record], chosen: set[str]) -> Iterator[tuple[str, str, str]]:
    """Yield a day, a project, and the name that its repository had on that day."""
    placed = {(record.value("cwd"), project_key(record.value("project"))) for record in records}
    for record in records:
        project, cwd = project_key(record.value("project")), record.value("cwd")
        if not project or project in chosen:
            continue
        pairs = [(project, record.repository)] if record.repository else []
        # This session knew its remote, and another in the same folder knew only the folder.
        folder = project_key(repository_name(cwd)) if cwd else ""
        if folder and folder != project and (cwd, folder) in placed:
            pairs.append((folder, project))
        above = (cwd or "").lower().replace("\\", "/").split("/")[:-1]
        for old, new in pairs:
            is_subfolder = new != old and new in above
            if not is_subfolder and old not in chosen:
                yield record.date or "", old, new


def _present_name(name: str, renames: Renames) -> str:
    while name in renames:
        name = renames[name]
    return name


def rename(record: Record, renames: Renames) -> None:
    """Show a record under its project's present name, and keep the name that its note has."""
    written = record.value("project")
    if present := renames.get(project_key(written)):
        others = record.properties["project"][1:]
        record.properties = record.properties | {"project": [present, *others]}
        record.former_project, record.repository = written, present
    elif record.repository and not record.former_project:
        record.repository = project_key(written)  # an export must not prove what the vault did not


def names_of(project: str | None, renames: Renames) -> set[str]:
    """Return every name that a project has had."""
    present = renames.get(project_key(project), project_key(project))
    return {present, *(old for old, new in renames.items() if new == present)}


def former_names(records: Sequence[Record]) -> Renames:
    """Return the renames that these records were shown under."""
    pairs = {
        (project_key(r.former_project), r.repository or "") for r in records if r.former_project
    }
    return dict(sorted(pairs))
