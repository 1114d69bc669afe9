"""Failures that the user can mend. They are shown as one line, never as a traceback."""


class WhywikiError(Exception):
    """A mistake in the settings, the command or the folders that they name."""


class SkipFile(WhywikiError):
    """One file is not a record. The rest of the vault goes on."""

    def __init__(
        self, reason: str, *, broken: bool = False, withheld_id: str | None = None
    ) -> None:
        super().__init__(reason)
        self.broken, self.withheld_id = broken, withheld_id
