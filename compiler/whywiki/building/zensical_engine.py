"""Building the theme with Zensical, which runs no plugins: we stage what ours would have added."""

import posixpath
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from whywiki.building.build import Build
from whywiki.building.frame import (
    FRAME_NAME,
    NEEDS_DIRECTORY_URLS,
    NOT_OFFLINE,
    PLACEHOLDER,
    placeholder_source,
)
from whywiki.building.site_files import SCRIPT, STYLESHEET
from whywiki.config import Project, read_config
from whywiki.errors import WhywikiError
from whywiki.model import url_of
from whywiki.site.pages.page import file_of
from whywiki.vault.docs_files import own_files
from whywiki.vault.frontmatter import read_block

_PAGE_LINK = re.compile(r"(?:\]\(|\]: *)<?([^()\s<>#]+\.md)(?:#([^()\s>]+))?")


class _Dumper(yaml.SafeDumper):
    """Writes back the tags, such as `!!python/name`, that reading the settings passed over."""


_Dumper.add_multi_representer(yaml.Node, lambda _, node: node)


def build_with_zensical(build: Build, *, strict: bool) -> None:
    if not find_spec("zensical"):
        raise WhywikiError("Zensical is not installed. Install whywiki with its `zensical` extra.")
    project, docs = build.project, build.stage / "docs"
    config = read_config(project.config_file)
    if config.get("use_directory_urls") is False:
        raise WhywikiError(NEEDS_DIRECTORY_URLS)
    if any(map(_is_offline, _plugins(config))):
        raise WhywikiError(NOT_OFFLINE)
    for key in ("nav", "extra_css", "extra_javascript"):
        if not isinstance(config.get(key) or [], list):
            raise WhywikiError(f"{project.config_file}: `{key}` must be a list")
    names = list(_copy_docs(project, docs))
    pages = {url_of(name): name for name in names if name.endswith(".md")}
    authored = {url: project.docs_dir / name for url, name in pages.items()}
    build.edition.check_addresses(authored)
    stand_ins = _add_stand_ins(build, docs, pages.values())
    _configure(config, build, _add_placeholders(build, docs, pages, config), pages)

    file = build.stage / "mkdocs.yml"
    file.write_text(yaml.dump(config, Dumper=_Dumper, sort_keys=False), "utf-8")
    command = [sys.executable, "-m", "zensical", "build", "-f", str(file)]
    if strict:
        command.append("--strict")
    done = subprocess.run(command, cwd=project.root, stdout=subprocess.DEVNULL)
    if done.returncode:
        raise WhywikiError("Zensical failed, so the site was left as it is.")
    for name in ("search.json", *(f"{url}index.html" for url in stand_ins)):
        (build.theme_dir / name).unlink(missing_ok=True)
    for section in build.edition.sections:
        _mark_tab(build.theme_dir / FRAME_NAME / section / "index.html", section)
    site_url = config.get("site_url") and f"{config['site_url'].rstrip('/')}/"
    build.publish(authored, str(config.get("site_name", "")), site_url)


def _copy_docs(project: Project, target: Path) -> Iterator[str]:
    """Leave out what MkDocs would: a draft must not go out because the engine changed."""
    for name, why_not in own_files(project):
        if not why_not:
            _write(target / name, (project.docs_dir / name).read_bytes())
            yield name


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)


def _add_stand_ins(build: Build, docs: Path, names: Iterable[str]) -> set[str]:
    """An empty page for each compiled one that people link to, or the link would count as dead."""
    anchors: dict[str, list[str]] = {}
    for name in names:
        for link, anchor in _PAGE_LINK.findall((docs / name).read_text("utf-8", "replace")):
            url = url_of(posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link))))
            if url not in build.edition.placeholders and build.edition.has(url):
                anchors.setdefault(url, []).append(f'<a id="{unquote(anchor)}"></a>')
    for url, tags in anchors.items():
        _write(docs / file_of(url), "\n".join(tags).encode())
    return set(anchors)


def _add_placeholders(
    build: Build, docs: Path, pages: dict[str, str], config: dict[str, Any]
) -> list[str]:
    """Return the files of the home page and the sections."""
    has_tabs = "navigation.tabs" in (_theme(config).get("features") or ())
    files = {url: pages.get(url) or file_of(url) for url in build.edition.placeholders}
    for url, title in build.edition.placeholders.items():
        file = docs / files[url]
        text = file.read_text("utf-8-sig", "replace") if url in pages else placeholder_source(title)
        if has_tabs and "hide" not in (block := read_block(text)).fields:
            rest = text.partition("\n")[2] if block.present else f"---\n{text}"
            text = f"---\nhide: [navigation]\n{rest}"
        _write(file, (text + PLACEHOLDER).encode())
    return [name for url, name in files.items() if FRAME_NAME not in url]


def _theme(config: dict[str, Any]) -> dict[str, Any]:
    theme = config.get("theme")
    return theme if isinstance(theme, dict) else {"name": "material"}


def _plugins(config: dict[str, Any]) -> list[Any]:
    plugins = config["plugins"]
    return [{k: v} for k, v in plugins.items()] if isinstance(plugins, dict) else list(plugins)


def _is_offline(plugin: str | dict[str, Any]) -> bool:
    entries = {plugin: None} if isinstance(plugin, str) else plugin
    return any(
        name.removeprefix("material/") == "offline" and (options or {}).get("enabled", True)
        for name, options in entries.items()
    )


def _configure(
    config: dict[str, Any], build: Build, tops: list[str], pages: dict[str, str]
) -> None:
    theme = {"variant": "classic", "font": False} | _theme(config)
    if folder := build.project.theme_dir:
        shutil.copytree(folder, build.stage / "overrides")
        theme["custom_dir"] = "overrides"
    nav = config.get("nav") or _outline([name for name in pages.values() if name not in tops])
    placed = set(_files_in(nav))
    position = int(bool(nav) and tops[0] in _files_in(nav[0]))
    nav[position:position] = [name for name in tops if name not in placed]
    listed = _plugins(config)
    others = [
        p for p in listed if {"whywiki", "search"}.isdisjoint([p] if isinstance(p, str) else p)
    ]
    config |= {
        "docs_dir": "docs",
        "site_dir": build.theme_dir.name,
        "theme": theme,
        "nav": nav,
        "plugins": [{"search": {"enabled": False}}, *others],
        "extra_css": [STYLESHEET, *(config.get("extra_css") or ())],
        "extra_javascript": [
            *(config.get("extra_javascript") or ()),
            {"path": SCRIPT, "type": "module"},
        ],
    }


def _outline(names: list[str], prefix: str = "") -> list[Any]:
    """The navigation that MkDocs would make of these files."""
    own = [prefix + name for name in names if "/" not in name]
    nav: list[Any] = sorted(own, key=lambda name: url_of(name) != prefix)
    for folder in dict.fromkeys(name.partition("/")[0] for name in names if "/" in name):
        within = [name[len(folder) + 1 :] for name in names if name.startswith(f"{folder}/")]
        title = re.sub("[-_]", " ", folder)
        title = title.capitalize() if title.islower() else title
        nav.append({title: _outline(within, f"{prefix}{folder}/")})
    return nav


def _files_in(nav: object) -> Iterator[object]:
    if isinstance(nav, dict | list):
        entries = nav.values() if isinstance(nav, dict) else nav
        for entry in entries:
            yield from _files_in(entry)
    else:
        yield nav


def _mark_tab(frame: Path, section: str) -> None:
    if frame.exists():
        tab = rf'(class="md-tabs__item)(">\s*<a href="[./]*{section}/")'
        html = re.sub(tab, r"\1 md-tabs__item--active\2", frame.read_text("utf-8"))
        frame.write_bytes(html.encode())
