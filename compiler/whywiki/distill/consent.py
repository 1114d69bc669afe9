"""Whether a command or an endpoint may be sent whole sessions.

The choice is kept outside the wiki and the vault, so that no teammate's commit can make it.
"""

from pathlib import Path

from whywiki.config import Project
from whywiki.files import write_atomically
from whywiki.ingest.data_folder import data_path, make_private
from whywiki.model import record_id


def may_send_sessions(project: Project) -> bool:
    """Tell whether this user has opted in, for this wiki."""
    return _file(project).exists()


def remember(project: Project, *, may_send: bool) -> None:
    """Keep the choice for later runs."""
    file = _file(project)
    if may_send:
        make_private(file.parent)
        write_atomically(file, f"{project.config_file}\n".encode(errors="replace"))
    else:
        file.unlink(missing_ok=True)


def _file(project: Project) -> Path:
    name = record_id(ascii(str(project.config_file)))
    return data_path("sends-sessions", name)
