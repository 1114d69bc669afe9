"""A place on disk for what is read but not yet written, so that memory stays flat."""

import os
import pickle
import tempfile
from typing import Any


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (`close` does it)

    def put(self, value: object) -> int:
        place = self._file.seek(0, os.SEEK_END)
        pickle.dump(value, self._file)
        return place

    def get(self, place: int) -> Any:
        self._file.seek(place)
        return pickle.load(self._file)

    def close(self) -> None:
        self._file.close()
