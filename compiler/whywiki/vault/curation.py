"""`decisions.yml`, in which people overrule what was found."""

from collections.abc import Callable

import msgspec
import yaml

from whywiki.config import Project, Strict
from whywiki.config.yaml_limits import read_yaml_text
from whywiki.errors import WhywikiError

# Each action, with the keys that it needs and the keys that it allows.
_ACTIONS: dict[str, tuple[set[str], set[str]]] = {
    "add": ({"quote"}, {"reason", "title"}),
    "merge": ({"into"}, set()),
    "hide": (set(), set()),
    "dismiss": (set(), set()),
    "confirm": (set(), set()),
    "retitle": ({"to"}, set()),
    "supersede": ({"by"}, set()),
    "stands": ({"despite"}, set()),
    "annotate": (set(), {"reason", "outcome"}),
    "weigh": ({"weight"}, set()),
}
_WEIGHTS = ("major", "minor")


class CurationEntry(Strict, frozen=True):
    action: str
    subject: str  # a decision's id, or for `add` a record's
    line: int
    quote: str = ""
    reason: str = ""
    title: str = ""
    into: str = ""
    to: str = ""
    by: str = ""
    despite: str = ""
    outcome: str = ""
    weight: str = ""


def read_curation(project: Project) -> list[CurationEntry]:
    """Return the entries in the order in which they apply: by action, then as written."""
    file = project.curation_file
    if not file.exists():
        return []
    from whywiki.vault.privacy.masking import masker_of  # most queries are spared its import

    mask = masker_of(project.settings)
    try:
        # The base loader keeps an id such as 0123456789 as text.
        data = read_yaml_text(file)
        root = yaml.compose(data, yaml.BaseLoader)
        items = yaml.load(data, yaml.BaseLoader) or []
    except yaml.YAMLError as error:
        raise WhywikiError(f"{file}: {' '.join(str(error).split())}") from None
    if not isinstance(items, list):
        raise WhywikiError(f"{file}: expected a list of entries, each like `- hide: ID`")
    entries = []
    for item, node in zip(items, root.value if root else [], strict=False):
        line = node.start_mark.line + 1
        try:
            entries.append(_entry(msgspec.convert(item, dict[str, str]), line, mask))
        except msgspec.ValidationError:
            raise WhywikiError(
                f"{file}: line {line}: expected an entry like `- hide: ID`"
            ) from None
        except ValueError as error:
            raise WhywikiError(f"{file}: line {line}: {error}") from None
    return sorted(entries, key=lambda entry: list(_ACTIONS).index(entry.action))


def _entry(item: dict[str, str], line: int, mask: Callable[[str], str]) -> CurationEntry:
    actions = [key for key in item if key in _ACTIONS]
    if len(actions) != 1:
        raise ValueError(f"expected exactly one of {', '.join(_ACTIONS)}; found {', '.join(item)}")
    action = actions[0]
    needed, allowed = _ACTIONS[action]
    values = {key: mask(value.strip()) for key, value in item.items()}
    if unknown := sorted(item.keys() - needed - allowed - {action}):
        raise ValueError(f"`{action}` takes no `{unknown[0]}`")
    if missing := [key for key in (action, *needed) if not values.get(key)]:
        raise ValueError(f"`{action}` needs a value for `{missing[0]}`")
    if action == "annotate" and not any(map(values.get, allowed)):
        raise ValueError("`annotate` needs a value for `reason` or `outcome`")
    if action == "weigh" and values["weight"] not in _WEIGHTS:
        raise ValueError(f"`weight` is {' or '.join(_WEIGHTS)}, not {values['weight']!r}")
    return CurationEntry(action, values.pop(action), line, **values)
