"""The user's data folder: what must outlast the agents' own logs and any cache."""

from pathlib import Path

from platformdirs import user_data_path


def data_path(*names: str) -> Path:
    return user_data_path("whywiki", appauthor=False).joinpath(*names)


def make_private(folder: Path) -> Path:
    """Create a folder, and those missing above it, for the owner only."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder
