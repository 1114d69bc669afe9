"""The cached part that holds each record's former decision ids."""

from whywiki.store.deriving import Loaded, Part


def _former_ids(loaded: Loaded) -> object:
    from whywiki.knowledge.decisions.former_ids import ids_in, shelved

    lines = {}
    for divided in loaded.divided:
        key = divided.record.id
        lines[key] = shelved(key, ids_in(divided, loaded.gists[key].findings))
    return lines


FORMER_IDS = Part("former_ids", _former_ids)
