import os
import tempfile
from pathlib import Path

import faiss
import numpy as np
import pytest

from fec_ray.core.records import Passage
from fec_ray.files.storage.location import Location
from fec_ray.sources.corpus import dense, store
from fec_ray.sources.corpus.lexical import LexicalIndex, write_lexical
from fec_ray.sources.corpus.vectors import write_vectors


def test_passages_come_back_by_number_across_parts(tmp_path, monkeypatch):
    passages = [Passage(f"Text {n}.", f"Title {n}", f"P#{n}", f"file-{n // 4}") for n in range(20)]
    with monkeypatch.context() as patch:
        patch.setattr(store, "BATCH_PASSAGES", 3)
        patch.setattr(store, "PART_BATCHES", 2)
        assert store.write_passages(passages, Location.of(tmp_path)) == 20
    stored = store.PassageStore(Location.of(tmp_path))
    assert len(list(tmp_path.iterdir())) == 4
    assert [stored[number] for number in range(20)] == passages
    assert list(stored.scan(4, 17)) == passages[4:17]


def test_lexical_search_folds_stems_and_breaks_ties_by_order(tmp_path):
    passages = [Passage("A boat.", passage_id=f"P#{n}") for n in range(50)] + [Passage("Rivers.", "Zürich")]
    write_lexical(passages, tmp_path)
    index = LexicalIndex(tmp_path)
    assert [number for number, _ in index.search("boats", 3)] == [0, 1, 2]
    for query in ("ZURICH", "Zu\u0308rich’s river", 'NOT -river AND "page:[* TO'):
        assert [number for number, _ in index.search(query, 3)] == [50]
    assert index.search("the *", 3) == []
    assert (index.page("P"), index.page("Q")) == (list(range(50)), [])


def test_a_lock_that_tantivy_takes_late_does_not_stop_an_index_from_opening(tmp_path, monkeypatch):
    (folder := tmp_path / "lexical").mkdir()
    write_lexical([Passage("A boat.")], folder)
    remove = os.rmdir

    def remove_just_after_a_lock(path, **options):
        Path(path, ".tantivy-meta.lock").touch()
        remove(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(tmp_path))
        patch.setattr(os, "rmdir", remove_just_after_a_lock)
        index = LexicalIndex(folder)
    assert [number for number, _ in index.search("boat", 1)] == [0]


@pytest.mark.parametrize(
    ("flat_passages", "kind"), [(3000, "IndexFlatIP"), (2999, "IndexIVFScalarQuantizer")]
)
def test_dense_search_agrees_with_exact_search(tmp_path, monkeypatch, flat_passages, kind):
    monkeypatch.setattr(dense, "FLAT_PASSAGES", flat_passages)
    monkeypatch.setattr(dense, "PART_PASSAGES", 1000)
    vectors = np.random.default_rng(0).normal(size=(3000, 16)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    shards, folder = Location.of(tmp_path / "vectors"), Location.of(tmp_path / "dense")
    for first in range(0, 3000, 500):
        write_vectors(vectors[first : first + 500], shards, first)
    dense.write_dense(shards, 3000, folder)
    last = folder.children()[-1]
    unbroken = last.read_bytes()
    last.delete()
    dense.write_dense(shards, 3000, folder)
    assert last.read_bytes() == unbroken
    assert type(faiss.read_index(last.path)).__name__ == kind
    index = dense.DenseIndex(folder)
    kept = [
        len({number for number, _ in index.search(query, 10)} & set(np.argsort(-vectors @ query)[:10]))
        for query in vectors[::100]
    ]
    assert np.mean(kept) >= 9.5
    if (maps := Path("/proc/self/maps")).exists():
        assert last.path in maps.read_text()
