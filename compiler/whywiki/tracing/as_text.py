"""An answer in words, for the command and the MCP tool alike."""

from collections.abc import Iterable, Iterator

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.graph import Graph
from whywiki.model import BY_A_MODEL
from whywiki.text.markup import on_one_line
from whywiki.tracing.evidence import Kind, Lead
from whywiki.tracing.repository import GitCommit
from whywiki.vault.privacy.hidden import without_hidden
from whywiki.vault.privacy.masking import Masker

NO_EVIDENCE = "No evidence: no recorded episode is known to be behind it."
_NAMED_FILES = 3
_EXPLANATIONS: dict[Kind, str] = {
    "hash": "it made the commit",
    "message": "it made a commit with the same subject",
    "pull request": "it opened the pull request",
    "squashed": "it made a commit that was squashed into this one",
    "edit": "it edited the file",
    "files and time": "a guess from files and time: this was the next commit after its edits",
    "nearby": "a weak guess: it edited these files shortly before, perhaps for another change",
}


def shown(text: str, mask: Masker) -> str:
    """Withhold and mask words that come from git or from the person, as a record's are."""
    return mask(without_hidden(text))


def commit_line(commit: GitCommit, mask: Masker) -> str:
    """Return a commit's short hash and its masked subject."""
    return f"{commit.sha[:7]} {shown(commit.subject, mask)}"


def explanation(lead: Lead, mask: Masker) -> str:
    """Say in one line what the evidence is."""
    details = [commit_line(lead.commit, mask)] if lead.commit else []
    details += [shown(file, mask) for file in lead.files[:_NAMED_FILES]]
    if more := len(lead.files[_NAMED_FILES:]):
        details.append(f"{more} more")
    words = _EXPLANATIONS[lead.kind]
    return f"{words} ({', '.join(details)})" if details else words


def facts_of(lead: Lead, graph: Graph) -> str:
    """Say when, where and with which agent an episode took place."""
    record = graph.by_id[lead.episode.record_id]
    day = graph.day_of(lead.episode) or "undated"
    mark = BY_A_MODEL if lead.episode.written_by else None
    return " · ".join(filter(None, (day, record.value("project"), record.source, mark)))


def lines_of(lead: Lead, decisions: Iterable[Decision], mask: Masker) -> Iterator[str]:
    """Yield an episode's evidence, request, decisions, result and pull requests."""
    episode = lead.episode
    yield f"Evidence: {explanation(lead, mask)}"
    if episode.request:
        yield f"Request: {on_one_line(episode.request.text)}"
    for decision in decisions:
        mark = f" · {BY_A_MODEL}" if decision.title_written_by else ""
        doubts = [f"may be replaced by {later.url}" for later in decision.may_be_replaced_by]
        standing = ", ".join([decision.status, *doubts])
        yield f"Decision ({standing}): {decision.title} · {decision.url}{mark}"
        for _, reason in decision.quoted("reasons")[:1]:
            yield f"  Why: {on_one_line(reason.text)}"
    if episode.result:
        yield f"Result: {on_one_line(episode.result.text)}"
    for opened in episode.pull_requests:
        yield f"Pull request: {opened.pull_request.url or opened.pull_request.title}"
