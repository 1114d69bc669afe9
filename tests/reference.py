"""Writes docs/commands.md and docs/settings.md from the code: `python tests/reference.py`."""

import ast
import inspect
import json
import re
import sys
from pathlib import Path

import click
import msgspec
from msgspec import inspect as types

from whywiki.cli import whywiki
from whywiki.config import Settings

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- Written from the code by `python tests/reference.py`. -->"

COMMANDS_HEAD = """\
# Commands

This page lists every command and its options. To read the same in a terminal, add `--help`:

```sh
whywiki search --help
```

These hold for all of them, so `-f` and `--help` are not listed below:

- A command runs in the folder that holds `mkdocs.yml`, or takes `-f` (`--config-file`) with that
  file or its folder. `init`, `skill`, `completion` and `hook uninstall` need no wiki.
- Results go to stdout, and remarks and progress to stderr. `--json` prints one object per line,
  with `null` for what is unknown.
- A filter may be repeated. Its values are alternatives, and different filters must all hold.
- The exit code is 0 for success, 1 for a failure and 2 for a mistake in the command line.
- Colour and bold type appear only on a terminal, and never with `NO_COLOR` set.
"""
SETTINGS_HEAD = """\
# Settings

To change a setting, add it to `mkdocs.yml` as below. A path is relative to that file, and an
unknown key is an error.

```yaml
plugins:
  - whywiki:
      vault: ~/Second-Brain
      topics:
        pin: [SQLite]
```
"""
_SCALARS = {
    types.StrType: "text",
    types.IntType: "integer",
    types.FloatType: "number",
    types.BoolType: "true or false",
    types.DateType: "date",
}


def commands(command=whywiki, name="whywiki", parent=None):
    """The context of every command, groups before their members."""
    context = command.context_class(
        command, parent, name, terminal_width=100, **command.context_settings
    )
    yield context
    if isinstance(command, click.Group):
        for member in command.list_commands(context):
            yield from commands(command.get_command(context, member), member, context)


def own_help(context):
    """A command's help, without the options that all commands share."""
    text = re.sub(
        r"(?m)^  (-f, --config-file|-h, --help) .*\n( {10,}.*\n)*", "", context.get_help() + "\n"
    )
    return re.sub(r"\nOptions:\n(?! )", "", text)


def commands_page():
    sections = (f"## {c.command_path}\n\n```text\n{own_help(c)}```\n" for c in commands())
    return "\n".join([COMMANDS_HEAD, *sections, MARK, ""])


def settings_page():
    tables, pending = [], {Settings: "whywiki"}
    while len(tables) < len(pending):
        struct, name = list(pending.items())[len(tables)]
        prefix, rows = f"{name}.".removeprefix("whywiki."), []
        for field in types.type_info(struct).fields:
            words, meaning = _words(field.type), meanings(struct)[field.name]
            if inner := _struct_in(field.type):
                anchor = pending.setdefault(inner, prefix + field.encode_name).replace(".", "")
                words = re.sub("mappings?", rf"[\g<0>](#{anchor})", words, count=1)
                meaning = meaning or inspect.getdoc(inner)
            cells = (f"`{field.encode_name}`", words, _default(field), _sentence(meaning))
            rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n")
        head = "| Key | Value | Default | Meaning |\n|---|---|---|---|\n"
        tables.append(f"## {name}\n\n{inspect.getdoc(struct)}\n\n{head}{''.join(rows)}")
    return "\n".join([SETTINGS_HEAD, *tables, MARK, ""])


def meanings(struct):
    """Each field's comment, from its own lines and those just above."""
    source = inspect.getsource(struct)
    lines, body = source.splitlines(), ast.parse(source).body[0].body
    ends = [1, *(node.end_lineno for node in body)]
    return {
        node.target.id: " ".join(re.findall(r"  # (.*)", "\n".join(lines[end : node.end_lineno])))
        for end, node in zip(ends, body, strict=False)
        if isinstance(node, ast.AnnAssign)
    }


def _words(kind):
    match kind:
        case types.UnionType(types=members):
            return " or ".join(_words(m) for m in members if not isinstance(m, types.NoneType))
        case types.LiteralType(values=values):
            return " or ".join(f"`{value}`" for value in values)
        case types.CollectionType():
            return "list of mappings" if _struct_in(kind) else "list"
        case types.DictType() | types.StructType():
            return "mapping"
    return _SCALARS[type(kind)]


def _struct_in(kind):
    if isinstance(kind, types.StructType):
        return kind.cls
    within = [kind.item_type] if isinstance(kind, types.CollectionType) else []
    return next(filter(None, map(_struct_in, getattr(kind, "types", within))), None)


def _default(field):
    if field.required:
        return "required"
    if field.default in (msgspec.NODEFAULT, None, (), ""):
        return ""
    return "`" + json.dumps(field.default, ensure_ascii=False).replace('"', "") + "`"


def _sentence(text):
    text = " ".join(text.split()).removesuffix(".")
    return text[:1].upper() + text[1:]


PAGES = {DOCS / "commands.md": commands_page, DOCS / "settings.md": settings_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        file.write_text(page(), encoding="utf-8", newline="\n")
        print(file, file=sys.stderr)
