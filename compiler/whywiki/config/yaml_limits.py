"""The text of a YAML file, once it is known to be cheap to load."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import yaml

from whywiki.errors import WhywikiError

MAX_BYTES = 2_000_000
MAX_DEPTH = 50
MAX_VALUES = 200_000  # with every alias written out

EventLoader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_yaml_text(file: Path) -> str:
    """Read a YAML file, and refuse one that is too large or too deeply nested to load."""
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ValueError(f"larger than {MAX_BYTES // 10**6} MB")
        text = data.decode("utf-8-sig")
        # The fast parser gives up on some files that the one that loads them goes on with.
        for parser in (EventLoader, yaml.BaseLoader):
            with suppress(yaml.YAMLError):  # loading says more about it
                _measure(yaml.parse(text, parser))
                break
    except UnicodeDecodeError as error:
        raise WhywikiError(f"{file}: not UTF-8 (at byte {error.start}); save it as UTF-8") from None
    except OSError as error:
        raise WhywikiError(f"{file}: {error.strerror}") from None
    except ValueError as error:
        raise WhywikiError(f"{file}: {error}") from None
    return text


def _measure(events: Iterable[yaml.Event]) -> None:
    """Count on the parser's events, where an alias costs nothing."""
    sizes: dict[str | None, int] = {}  # of each anchor's value
    around: list[tuple[str | None, int]] = []  # each open collection's anchor, and the count before
    count = 0
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            around.append((event.anchor, count))
            sizes[event.anchor] = MAX_VALUES  # an alias inside its own anchor has no end
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = around.pop()
            sizes[anchor] = count - before
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(around) > MAX_DEPTH:
            raise ValueError(f"nested more than {MAX_DEPTH} deep")
        if count > MAX_VALUES:
            raise ValueError(f"more than {MAX_VALUES:,} values, counting aliases")
