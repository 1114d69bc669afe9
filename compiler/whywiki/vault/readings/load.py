"""Giving a record the parts of its reading that its present text bears out."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.model import Record
from whywiki.vault.generated import read_generated
from whywiki.vault.privacy.masking import Masker, masker_of
from whywiki.vault.readings.blocks import ReadableBlock, blocks_of
from whywiki.vault.readings.stored import VERSION, Reading, ReadingPart, encoded

_UNUSABLE = "its reading is not used"


def add_reading(record: Record, project: Project, paths: Iterable[str]) -> None:
    """Set `record.reading`. Of two parts that read the same block, the first is used."""
    blocks = {block.key: block for block in blocks_of(record)}
    parts, mask = [], masker_of(project.settings)
    for part in _parts_in(project.vault, paths, record.warnings, mask):
        if _stands(part, blocks):
            parts.append(masked(part, mask))
            for key in part.read:
                del blocks[key]
    record.reading = encoded(parts)


def unusable_readings(record: Record) -> list[str]:
    """Return a warning for each file that is damaged or newer, and so must not be overwritten."""
    return [warning for warning in record.warnings if warning.startswith(_UNUSABLE)]


def _parts_in(
    vault: Path, paths: Iterable[str], warnings: list[str], mask: Masker
) -> Iterator[ReadingPart]:
    for path in paths:
        try:
            yield from read_generated(vault / path, Reading, VERSION).parts
        except SkipFile as error:
            warnings.append(mask(f"{_UNUSABLE}: {path}: {error}. Mend that file or delete it"))


def _stands(part: ReadingPart, blocks: Mapping[str, ReadableBlock]) -> bool:
    """Tell whether all that a part read is unchanged, and holds each passage that it cites.

    A title may draw on anything that was read, and a file may have been edited.
    """
    if any(key not in blocks or blocks[key].digest != part.read[key] for key in part.read):
        return False
    said: dict[str, list[str]] = {}
    for block in map(blocks.__getitem__, part.read):
        said.setdefault(block.turn.anchor, []).append(block.text)
    passages = [episode.result for episode in part.episodes if episode.result]
    for decision in part.decisions:
        passages += decision.choice + decision.reasons + decision.rejected + decision.outcome
    return all(any(p.text in text for text in said.get(p.anchor, ())) for p in passages)


def masked(part: ReadingPart, mask: Masker) -> ReadingPart:
    """Mask the words that the model wrote, in place."""
    part.written_by_model = mask(part.written_by_model)
    part.topics = [mask(topic) for topic in part.topics]
    for episode in part.episodes:
        episode.title = mask(episode.title)
    for decision in part.decisions:
        decision.title = mask(decision.title)
        decision.topics = [mask(topic) for topic in decision.topics]
        decision.phrases = [mask(phrase) for phrase in decision.phrases]
    return part
