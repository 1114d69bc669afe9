"""Adding a GitHub or GitLab pipeline to a wiki."""

import json
import re
import shlex
from collections.abc import Iterator
from os.path import relpath
from pathlib import Path
from string import Template

from whywiki.config import CACHE_FOLDER, Project
from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.starter.source import (
    EXPORT_VERSION,
    THIS_INSTALLATION,
    is_recent,
    version_in,
)
from whywiki.starter.wheel import own_wheel
from whywiki.vault.git import git, repository_of

_TEMPLATES = Path(__file__).parent
OWN_FOLDER = ".whywiki-ci"
_SHARED_VAULT = "content/shared"
_FILES = {"github": ".github/workflows/whywiki.yml", "gitlab": ".gitlab-ci.yml"}
_DEPLOYS = {"github": "actions/deploy-pages", "gitlab": "deploy-wiki:"}
_CONSTRAINT_FILE = "constraints.txt"
_USE_CONSTRAINT = f"-c {_CONSTRAINT_FILE}"
# By its name, or by a wheel or a repository that is called after it.
_OUR_REQUIREMENT = re.compile(r"(?i)whywiki(?![\w.-])|[^#\s]*/whywiki(?:-\d|\.git\b|@)")


class _Template(Template):
    delimiter = "%"  # both hosts use `$` themselves


def add_pipeline(project: Project, host: str, *, deploys: bool, source: str | None) -> list[str]:
    """Write or renew the pipeline's files, and return what the user should know."""
    root = project.root
    repository = repository_of(root) or root
    if not project.site_dir.is_relative_to(repository):
        raise WhywikiError(f"site_dir {project.site_dir} is outside the repository.")
    vault = project.vault
    if not _is_committed(project, repository):
        vault = root / _SHARED_VAULT
    if not vault.exists():
        _write(vault / ".gitkeep", b"")
    _write_requirements(root / OWN_FOLDER, source)

    variants = _variants(project, host, repository, vault)
    file = repository / _FILES[host]
    remarks = []
    if host == "gitlab" and not _read(file, variants[0]).startswith(variants[0].split("\n")[0]):
        file = root / OWN_FOLDER / "gitlab.yml"
        local = file.relative_to(repository).as_posix()
        remarks.append(f"Add it to your {_FILES[host]}:  include: {json.dumps('/' + local)}")
    if _with_current_pages_actions(_read(file, variants[0])) not in variants:
        return [
            f"Renewed {root / OWN_FOLDER}. {file} has been edited, so it was left as it is. "
            "To start it afresh, delete it and run this again."
        ]
    _write(file, (variants[1] if deploys else variants[0]).encode())
    remarks += _advice(project, host, vault, deploys=deploys)
    return [f"Wrote {file} and {root / OWN_FOLDER}. Commit both.", *remarks]


def _with_current_pages_actions(workflow: str) -> str:
    """Bring a workflow that 0.2.0 wrote up to date, so that it is not taken for an edited one."""
    for action in ("upload-pages-artifact", "deploy-pages"):
        workflow = workflow.replace(f"actions/{action}@v4\n", f"actions/{action}@v5\n")
    return workflow


def _is_committed(project: Project, repository: Path) -> bool:
    """Tell whether a pipeline sees the vault: it is in the repository, and not ignored."""
    vault, root = project.vault, project.root
    if not vault.is_relative_to(repository):
        return False
    if (repository / ".git").exists():
        return git(repository, "check-ignore", "--quiet", "--", f"{vault}/note.md") is None
    ignored = _read(root / ".gitignore", "").split("\n")
    return f"/{vault.relative_to(root).as_posix()}/" not in ignored


def _variants(project: Project, host: str, repository: Path, vault: Path) -> list[str]:
    """The pipeline without deploying, and with."""
    places = {
        "folder": project.root,
        "site": project.site_dir,
        "cache": project.root / CACHE_FOLDER,
        "requirements": project.root / OWN_FOLDER / "requirements.txt",
    }
    paths = {key: place.relative_to(repository).as_posix() for key, place in places.items()}
    paths["cd"] = f"cd {shlex.quote('./' + paths['folder'])}"
    paths["vault"] = Path(relpath(vault, project.root)).as_posix()
    values = {key: json.dumps(path, ensure_ascii=False) for key, path in paths.items()}
    build, deploy = (
        _Template((_TEMPLATES / f"{host}{part}.yml").read_text("utf-8")).substitute(values)
        for part in ("", "-pages")
    )
    return [build, build + deploy]


def _advice(project: Project, host: str, vault: Path, *, deploys: bool) -> Iterator[str]:
    if vault != project.vault:
        yield f"Git does not carry your vault, so the pipeline builds {vault} in its place."
    yield f"Each person shares records with: whywiki export {vault / 'NAME'}"
    if not project.settings.publish.included:
        yield "It publishes no record until `publish: include:` in mkdocs.yml names it."
    if host == "gitlab":
        yield "For a nightly build, add a schedule under Build > Pipeline schedules."
    if deploys:
        yield "It deploys to Pages. Check who can open that site: it may be everyone."
    else:
        yield "It keeps the site as an artifact and deploys nothing. For Pages, add --pages."


def options_of(root: Path) -> list[str]:
    """The options of `init` that renew a wiki's pipeline and leave it doing what it does."""
    repository = repository_of(root) or root
    files = [(host, repository / name) for host, name in _FILES.items()]
    for host, file in [("gitlab", root / OWN_FOLDER / "gitlab.yml"), *files]:
        if OWN_FOLDER in (text := _read(file, "")):
            return ["--ci", host, "--pages"] if _DEPLOYS[host] in text else ["--ci", host]
    return ["--ci", "github"]


def insists_on_export_version(root: Path) -> bool:
    """Whether the pipeline's pip refuses a whywiki that is too old for our exports."""
    is_used = _USE_CONSTRAINT in _read(root / OWN_FOLDER / "requirements.txt", "").splitlines()
    floor = _read(root / OWN_FOLDER / _CONSTRAINT_FILE, "").partition("whywiki>=")[2]
    return is_used and is_recent(floor)


def _write_requirements(folder: Path, source: str | None) -> None:
    """Write what the pipeline installs. The source that was named last stays until another is."""
    file = folder / "requirements.txt"
    lines = [line for line in _read(file, "").splitlines() if line != _USE_CONSTRAINT]
    ours = [line for line in lines if is_our_requirement(line)]
    others = [line for line in lines if line not in ours]
    others = others or ["# What the pipeline installs. Add the plugins that mkdocs.yml needs."]
    requirement = f"whywiki @ {source}" if source else next((x for x in ours if "://" in x), "")
    name = ""
    if source == THIS_INSTALLATION or not requirement:
        name, wheel = own_wheel()
        _write(folder / name, wheel)
        requirement = f"./{OWN_FOLDER}/{name}"
    if name or version_in(requirement):
        (folder / _CONSTRAINT_FILE).unlink(missing_ok=True)
    else:
        # A constraint installs nothing, so the bare name cannot fetch a stranger's package.
        _write(folder / _CONSTRAINT_FILE, f"whywiki>={EXPORT_VERSION}\n".encode())
        others.append(_USE_CONSTRAINT)
    _write(file, "\n".join([*others, requirement, ""]).encode())
    for old in folder.glob("whywiki-*.whl"):
        if old.name != name:
            old.unlink()


def is_our_requirement(line: str) -> bool:
    """Whether a line of `requirements.txt` installs whywiki."""
    return bool(_OUR_REQUIREMENT.match(line.strip()))


def _read(file: Path, default: str) -> str:
    return file.read_text("utf-8-sig", "replace") if file.exists() else default


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, data, mode=0o644)
