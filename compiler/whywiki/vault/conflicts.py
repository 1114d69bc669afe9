"""The copies that sync tools leave when two machines changed one note."""

import re
from collections import Counter
from collections.abc import Mapping

_CONFLICT = (
    r"conflicted copy|conflicting copy|case conflict|sfconflict|(?:edit|name) conflict \d"
    r"|conflict[ _](?:on[ _])?\d{4}|競合コピー|競合するコピー|冲突副本|衝突的複本|충돌된 사본"
    r"|in konflikt stehende kopie|copie en conflit|copia en conflicto"
)
# Nobody names a note so.
_SURE = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w{7})?"  # Syncthing
    # Dropbox, Nextcloud, Obsidian Sync, Seafile, Proton Drive and Unison
    rf"| ?\((?=[^/]*?(?:{_CONFLICT}))(?:[^()/]|\([^()/]*\))*\)(?: ?\(\d+\))?"
    r"|_conflict-\d{8}-\d{6}"  # ownCloud
    r"|_[^_/]+_[a-z]{3}-\d\d-\d{4,6}-\d{4}_\w*conflict(?:_\d+)?",  # Synology Drive
    re.I,
)
# These mark a copy only beside the note that they were added to.
_LIKELY = re.compile(
    r"(?i: ?[(\[]conflict(?:ed)?(?: \d+)?[)\]]|\.conflict ?\d*)\Z"  # Google Drive, pCloud, Resilio
    r"|-(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}(?:-\d+)?\Z"  # OneDrive adds the computer's name
    r"|-[^-/]*(?:MacBook|iMac|Mac[ -]mini)[^/]*\Z"
)
# And these only if both notes are of one session: iCloud's ` 2`, Google Drive's and Box's ` (…)`,
# any computer's name, and a file manager's own word.
_POSSIBLE = re.compile(r" \d+| ?\([^()]+\)|-[A-Z][^/]*|(?: -)? (?:[Cc]opy|コピー).*|のコピー.*")

# Every mark of `_SURE` and `_LIKELY` holds one of these, in lower case.
_HINTS = ("conflict", "(", "-desktop-", "-laptop-", "mac")


def conflict_copies(ids: Mapping[str, str | None]) -> dict[str, str]:
    """Map each copy's path to its original's. `ids` gives the record of each note, by its path."""
    copies = {}
    first_of: dict[str, list[tuple[str, str]]] = {}
    for path in sorted(_suspects(ids), key=len):
        stem, dot, extension = path.rpartition(".")
        folder, slash, name = stem.rpartition("/")
        if (original := _SURE.sub("", name)) != name:
            copies[path] = f"{folder}{slash}{original}{dot}{extension}"
        elif (likely := _LIKELY.search(stem)) and f"{stem[: likely.start()]}.{extension}" in ids:
            copies[path] = f"{stem[: likely.start()]}.{extension}"
        elif record := ids[path]:
            for other_stem, other in first_of.setdefault(record, []):
                if stem.startswith(other_stem) and _POSSIBLE.fullmatch(stem, len(other_stem)):
                    copies[path] = other
                    break
            else:
                first_of[record].append((stem, path))
    return copies


def _suspects(ids: Mapping[str, str | None]) -> list[str]:
    """List the notes that could be a copy or its original. The patterns are too slow for all."""
    lowered = [(path, path.lower()) for path in ids]
    counts = Counter(ids.values())
    shared = {record for record, count in counts.items() if count > 1}
    hinted = {path for hint in _HINTS for path, small in lowered if hint in small}
    return [path for path, record in ids.items() if record in shared or path in hinted]
