"""Reading `mkdocs.yml` without the cost of importing MkDocs."""

import os
from datetime import date
from pathlib import Path
from typing import Any

import msgspec
import yaml
from mergedeep import merge
from yaml_env_tag import construct_env_tag

from whywiki.config.project import Project
from whywiki.config.settings import Settings
from whywiki.config.yaml_limits import read_yaml_text
from whywiki.errors import WhywikiError


def parse_settings(options: object, config_file: Path) -> Settings:
    """Check the options under `whywiki:`, and return them as settings."""
    given = options or {}
    if isinstance(given, dict):  # a key whose list is all commented out means the default
        given = {key: value for key, value in given.items() if value is not None}
        if "publish" in given:
            given["publish"] = _as_written(given["publish"])
    try:
        settings = msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        raise WhywikiError(f"{config_file}: plugins: whywiki: {error}") from None
    return _for_pipeline(settings)


def _for_pipeline(settings: Settings) -> Settings:
    """Apply the two environment variables with which a pipeline overrules mkdocs.yml."""
    replace = msgspec.structs.replace
    if os.environ.get("WHYWIKI_ALLOW_LIST", "").lower() not in ("", "0", "false"):
        settings = replace(settings, publish=replace(settings.publish, allow_list=True))
    return replace(settings, vault=os.environ.get("WHYWIKI_VAULT") or settings.vault)


def _as_written(value: object) -> object:
    """Undo YAML's numbers and dates. An empty key is an empty list, never "no condition"."""
    if isinstance(value, dict):
        return {key: _as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_written(item) for item in value]
    if value is None:
        return []
    return str(value) if type(value) in (int, date) else value


def load_project(config_file: Path | None = None) -> Project:
    """Open the wiki of a mkdocs.yml, or of the folder that holds one."""
    config_file = _find(config_file)
    config = read_config(config_file)
    theme = config["theme"] if isinstance(config.get("theme"), dict) else {}

    def folder(name: object) -> Path:
        return (config_file.parent / str(name)).resolve()

    return Project(
        config_file=config_file,
        settings=parse_settings(_plugin_options(config, config_file), config_file),
        language=str(theme.get("language", "en")),
        docs_dir=folder(config.get("docs_dir") or "docs"),
        site_dir=folder(config.get("site_dir") or "site"),
        theme_dir=folder(theme["custom_dir"]) if theme.get("custom_dir") else None,
    )


def _find(given: Path | None) -> Path:
    if given and not given.is_dir():
        candidates = [given]
    else:
        candidates = [(given or Path()) / name for name in ("mkdocs.yml", "mkdocs.yaml")]
    for candidate in candidates:
        if candidate.is_file():
            return candidate.resolve()
    raise WhywikiError(f"{candidates[0]} not found. Name it with -f, or run `whywiki init`.")


class _Loader(yaml.SafeLoader):
    """Reads `!ENV` as MkDocs does, and leaves unread the tags that only the engines need."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda _, __, node: node)


def _refuse_repeated_keys(node: yaml.Node | None, *, is_ours: bool = False) -> None:
    """Refuse a key given twice. YAML keeps the last, which would undo the first filter."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _refuse_repeated_keys(item, is_ours=is_ours)
    if not isinstance(node, yaml.MappingNode):
        return
    seen = []
    for key, value in node.value:
        if key.value in seen and (is_ours or key.value in ("plugins", "whywiki")):
            line = key.start_mark.line + 1
            raise ValueError(f"line {line}: `{key.value}` is given twice; join the two")
        seen.append(key.value)
        _refuse_repeated_keys(value, is_ours=is_ours or key.value == "whywiki")


def read_config(config_file: Path, heirs: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Read a mkdocs.yml, merged with the files that it inherits from."""
    try:
        loader = _Loader(read_yaml_text(config_file))
        root = loader.get_single_node()
        _refuse_repeated_keys(root)
        config = root and loader.construct_document(root)
    except (ValueError, yaml.YAMLError) as error:
        raise WhywikiError(f"{config_file}: {error}") from None
    if not isinstance(config, dict):
        raise WhywikiError(f"{config_file}: expected settings, such as site_name")
    if config_file in heirs:
        raise WhywikiError(f"{config_file}: INHERIT goes round in a circle")
    if parent := config.pop("INHERIT", None):
        inherited = read_config((config_file.parent / str(parent)).resolve(), (*heirs, config_file))
        return dict(merge(inherited, config))
    return config


def _plugin_options(config: dict[str, Any], config_file: Path) -> object:
    plugins = config.get("plugins")
    entries = plugins if isinstance(plugins, list) else [plugins]
    for place in (config, *entries):
        for key in ("publish", "mask"):
            if isinstance(place, dict) and key in place:
                raise WhywikiError(f"{config_file}: indent `{key}:` to stand under `whywiki:`")
    for entry in entries:
        if entry == "whywiki":
            return {}
        if isinstance(entry, dict) and "whywiki" in entry:
            return entry["whywiki"]
    raise WhywikiError(f"{config_file}: add `- whywiki` under `plugins:`")
