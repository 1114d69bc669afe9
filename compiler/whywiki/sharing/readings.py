"""The readings that travel with an export."""

from collections.abc import Iterator, Mapping

from whywiki.sharing.folder import Shared
from whywiki.vault.generated import generated_bytes
from whywiki.vault.readings.files import exported_path
from whywiki.vault.readings.stored import VERSION, Reading, parts_of
from whywiki.wiki import Wiki


def exported_readings(wiki: Wiki, names: Mapping[str, str]) -> Iterator[tuple[str, Shared]]:
    """Yield a file for each exported record that has a reading. `names` gives each one's note.

    It holds only the parts that the published text bears out, and no link to what stays at home.
    """
    read = [key for key in names if wiki.graph.gists[key].is_read]
    if not read:
        return
    marks = {finding.mark for key in names for finding in wiki.graph.gists[key].findings}
    hidden = {(d.record.id, d.finding.mark) for d in wiki.graph.decision_log.hidden.decisions}
    for key in read:
        parts = parts_of(wiki.load(key))
        for decision in (decision for part in parts for decision in part.decisions):
            decision.replaces = [mark for mark in decision.replaces if mark in marks]
            decision.may_replace = [mark for mark in decision.may_replace if mark in marks]
            if (key, decision.mark) in hidden:  # it goes only so that what it replaced stays so
                decision.title, decision.topics, decision.phrases = "", [], []
        if any(record == key for record, _ in hidden):  # a title or a topic may retell it
            for part in parts:
                part.episodes, part.topics = [], []
        content = generated_bytes(Reading(VERSION, parts))
        yield exported_path(names[key]), Shared(content, needs="readings")
