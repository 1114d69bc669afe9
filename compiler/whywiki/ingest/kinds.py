"""RECORD_KIND: read from a session's environment, and saved until the session is recorded."""

import hashlib
import os
from pathlib import Path

from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.ingest.data_folder import data_path, make_private

KIND_VARIABLE = "RECORD_KIND"


def environment_kind() -> str:
    return os.environ.get(KIND_VARIABLE, "").strip()


def checked(kind: str, allowed: set[str]) -> str | None:
    if kind and kind not in allowed:
        raise WhywikiError(f"{KIND_VARIABLE}={kind} is not one of {', '.join(sorted(allowed))}")
    return None if kind in ("", "unknown") else kind


def save_kind(session_id: str, kind: str) -> None:
    file = _file(session_id)
    make_private(file.parent)
    write_atomically(file, kind.encode(), durable=False)


def saved_kind(session_id: str) -> str:
    file = _file(session_id)
    return file.read_text(encoding="utf-8") if file.exists() else ""


def _file(session_id: str) -> Path:
    return data_path("kinds", hashlib.sha256(session_id.encode()).hexdigest()[:32])
