"""The lines of a brief that come from a model's articles."""

from whywiki.brief.place import Place
from whywiki.brief.sheet import Line
from whywiki.locales import Labels
from whywiki.wiki import Wiki

_TOLD = ("lead", "now")


def article_lines(wiki: Wiki, task: str, place: Place, labels: Labels) -> list[Line]:
    """Say how the topics of a task stand. With no task, say how the project does."""
    if not wiki.article_files:
        return []
    from whywiki.knowledge.learning.recall import rank

    articles, names, lines = wiki.articles, [], []
    for url, shown in articles.all().items():
        subject = articles.subjects.at(url)
        if not (subject and subject.topic):
            continue
        projects = {entry.record.value("project") for entry in subject.entries}
        if task and place.keys and not all(map(place.admits, projects)):
            continue
        if not task and not (subject.topic.is_project and place.owns(subject.name)):
            continue
        if words := " ".join(articles.sections.still_true(shown.article, _TOLD)):
            mark = labels["brief:by_model_stale" if shown.is_stale else "brief:by_model"]
            names.append(subject.name)
            lines.append(Line(f"[{mark}] {subject.name}: {words}", url, url))
    if not task:
        return lines
    [scores] = rank(task, [[(name, line.text) for name, line in zip(names, lines, strict=True)]])
    return [lines[number] for number in scores]
