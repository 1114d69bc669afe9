"""What was ever recorded of each session, so that what the user removed stays removed.

It lives in the vault, one small file a session, and so follows the vault to other machines.
It holds ids and hashes, never text.
"""

from functools import cached_property
from pathlib import Path

import msgspec

from whywiki.files import write_atomically
from whywiki.ingest.data_folder import make_private
from whywiki.model import record_id
from whywiki.vault.scan import LEDGER_FOLDER


class Account(msgspec.Struct, omit_defaults=True):
    session_id: str
    parent: str | None = None
    same_as: str | None = None  # another tool's note of this session that has no id
    shared_with: list[str] = []  # records that seem to replay it, or that it replays
    wording: int = 0  # of the reader that gave `keys`
    has_statuses: bool = False  # whether its tool calls were written with their statuses
    readers: list[str] = []  # those that wrote a note
    fields: dict[str, str] = {}  # a hash of each frontmatter value as we last wrote it
    keys: str = ""  # of its messages, separated by spaces
    reflections: list[str] = []  # the ids of those that it wrote
    rewound: str = ""  # the keys of those that we marked as taken back
    rewound_times: list[tuple[float, float]] = []  # stretches that one log took back from another
    missing: dict[str, int] = {}  # the turn number of each key that an older copy of the note lost


class Ledger:
    """Changes stay in memory unless `writing`."""

    def __init__(self, vault: Path, *, writing: bool) -> None:
        self._folder, self._writing = vault / LEDGER_FOLDER, writing

    @cached_property
    def accounts(self) -> dict[str, Account]:
        found = {}
        for file in sorted(self._folder.glob("*.json")):
            try:
                account = msgspec.json.decode(file.read_bytes(), type=Account)
            except msgspec.DecodeError:
                continue  # the note itself then says what it holds
            found[account.session_id] = account
        return found

    @cached_property
    def owners(self) -> dict[str, str]:
        """The session that holds each message."""
        return {key: name for name, held in self.accounts.items() for key in held.keys.split()}

    def has(self, session_id: str) -> bool:
        return self._file(session_id).exists()

    def save(self, account: Account) -> None:
        if self.accounts.get(account.session_id) == account:
            return
        if self._writing:
            make_private(self._folder)
            data = msgspec.json.encode(account, order="deterministic")
            write_atomically(self._file(account.session_id), data)
        self.accounts[account.session_id] = account
        self.owners.update(dict.fromkeys(account.keys.split(), account.session_id))

    def _file(self, session_id: str) -> Path:
        return self._folder / f"{record_id(session_id)}.json"
