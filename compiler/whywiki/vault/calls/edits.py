"""The files that a call edited."""

import re

from whywiki.vault.calls.call import Call

_EDITING_TOOL = re.compile(
    r"(?:multi|notebook)?edit|write|replace|create|(?:write|edit|create)_file(?:_v2)?"
    r"|str_?replace\w*|search_replace|write_to_file|(?:multi_)?replace_file_content",
    re.I,
)
_PATH_FIELD = re.compile(r"^(?:file_path|filePath|notebook_path|path): (.{1,400})$", re.M)
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,400})$", re.M)
_PATCH_REPORT = re.compile(r"^[AMD] (.{1,400})$", re.M)
_PATCH_APPLIED = "Success. Updated the following files:"
# For notes that do not say whether a call succeeded.
_REPORTS_SUCCESS = re.compile(
    r"The file .* has been updated|File created successfully|Applied \d+ edits? to|Successfully "
)


def edited_paths(call: Call) -> list[str]:
    """Return the paths as the call wrote them, if it is known to have succeeded."""
    if call.succeeded is False or call.input.startswith("command: view\n"):
        return []
    if _EDITING_TOOL.fullmatch(call.tool):
        return _named_path(call)
    if "*** Begin Patch" in call.input:
        return _patched_paths(call)
    return []


def _named_path(call: Call) -> list[str]:
    if not (call.succeeded or _REPORTS_SUCCESS.match(call.output)):
        return []
    # A file's own text may hold such a line too, so the output's word settles a doubt.
    paths = _PATH_FIELD.findall(call.input)
    confirmed = [path for path in paths if path in call.output]
    return confirmed[:1] or (paths if len(paths) == 1 else [])


def _patched_paths(call: Call) -> list[str]:
    _, is_applied, report = call.output.partition(_PATCH_APPLIED)
    if not is_applied and not (call.succeeded and call.tool == "apply_patch"):
        return []
    # Either list may have been cut short. A line cut in the middle ends with an ellipsis.
    paths = _PATCHED.findall(call.input) + _PATCH_REPORT.findall(report)
    return [path for path in paths if not path.endswith("…")]
