"""Starting a new wiki from the files in this folder."""

import json
import locale
import os
from pathlib import Path
from string import Template

from tzlocal import get_localzone_name

from whywiki.config import CACHE_FOLDER, DEFAULT_VAULT, VAULT_VARIABLE, Project, load_project
from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.locales import labels_for, nearest_language

_TEMPLATES = Path(__file__).parent


def has_settings(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("mkdocs.yml", "mkdocs.yaml"))


def start_wiki(folder: Path, named_vault: str | None, *, is_shared: bool = False) -> Project:
    """Write a new wiki's files. A shared wiki's vault is in git, and starts as an allow-list."""
    root = folder.resolve()
    named_vault = named_vault or os.environ.get(VAULT_VARIABLE)
    vault = Path(named_vault).expanduser().resolve() if named_vault else root / DEFAULT_VAULT
    if has_settings(root):
        raise WhywikiError(
            f"{root} already has a mkdocs.yml. Add `- whywiki` under its `plugins:`."
        )
    own = [root / name for name in ("content/pages", "overrides", "site")]
    if any(path.is_relative_to(vault) or vault.is_relative_to(path) for path in own):
        raise WhywikiError(
            f"A wiki in {root} would mix its files with the vault {vault}. "
            "Start it in a folder beside the vault."
        )

    ignored = [f"/{CACHE_FOLDER}/", "/site/"]
    is_inside = vault.is_relative_to(root)
    location = vault.relative_to(root).as_posix() if is_inside else str(vault)
    (root / "content/pages").mkdir(parents=True, exist_ok=True)
    if not vault.exists():
        vault.mkdir(mode=0o700, parents=True)
        if is_inside and is_shared:
            (vault / ".gitkeep").touch()
        elif is_inside:
            ignored.append(f"/{location}/")
    _add_lines(root / ".gitignore", ignored)

    language = _language()
    labels = labels_for(language)
    values = {
        "name": json.dumps(root.name or "whywiki", ensure_ascii=False),
        "vault": json.dumps(location, ensure_ascii=False),
        "timezone": _time_zone(),
        "language": language,
        "dark_mode": json.dumps(labels["init:dark_mode"], ensure_ascii=False),
        "light_mode": json.dumps(labels["init:light_mode"], ensure_ascii=False),
        "publish": "publish:\n        allow_list: true" if is_shared else "# publish:",
        "indent": "  # " if is_shared else "#   ",
    }
    # The settings come last, so that an interrupted run can be repeated.
    for name, template in {
        "content/pages/about.md": labels["init:about"],
        "overrides/main.html": (_TEMPLATES / "main.html").read_text("utf-8"),
        "mkdocs.yml": (_TEMPLATES / "mkdocs.yml").read_text("utf-8"),
    }.items():
        if not (file := root / name).exists():
            file.parent.mkdir(exist_ok=True)
            text = Template(template).substitute(values)
            write_atomically(file, text.encode(), mode=0o644)
    return load_project(root)


def _add_lines(file: Path, lines: list[str]) -> None:
    old = file.read_bytes() if file.exists() else b""
    new = b"".join(f"{line}\n".encode() for line in lines if line.encode() not in old.splitlines())
    separator = b"\n" if old and not old.endswith(b"\n") else b""
    write_atomically(file, old + separator + new, mode=0o644)


def _time_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        return "UTC"


def _language() -> str:
    named = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or locale.getlocale()[0] or ""
    if name[:1].isupper():  # Windows spells the language out: Japanese_Japan
        name = locale.normalize(name.partition("_")[0])
    return nearest_language(name)
