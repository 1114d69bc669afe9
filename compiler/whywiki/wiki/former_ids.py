"""The cached part that holds each record's former decision ids."""

from whywiki.store.deriving import Loaded, Part


def _former_ids(loaded: Loaded) -> object:
    from whywiki.knowledge.decisions.former_ids import ids_in, shelved

    return {r.id: shelved(r.id, ids_in(r, loaded.gists[r.id].findings)) for r in loaded.records}


FORMER_IDS = Part("former_ids", _former_ids)
