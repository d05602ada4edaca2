import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from helpers.commands import fec
from pyarrow import fs

from fec_ray.core import sample
from fec_ray.core.errors import ClaimError, InputError
from fec_ray.core.records import Claim, Passage
from fec_ray.core.settings import ENCODER, RERANKER, RetrievalSettings
from fec_ray.distributed.batch import embedding, indexing
from fec_ray.files.formats.claims import claim_files, read_claims
from fec_ray.files.storage import location
from fec_ray.files.storage.location import Location
from fec_ray.sources.corpus.index import Index, warn_if_stale
from fec_ray.sources.corpus.settings import IndexSettings, PassageKind
from fec_ray.sources.retrievers import load_retriever, retriever_models

INPUTS = Path(__file__).parents[2] / "files/formats/inputs"
CLAIMS = list(read_claims(sample.CLAIMS))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    shutil.copy(sample.CORPUS, folder)
    shutil.copy(INPUTS / "fever-pages.jsonl", folder)
    (folder / "photo.png").write_bytes(b"")
    return folder


@pytest.fixture(scope="module")
def index(corpus, shared_ray):
    """Built on Ray in two tries, the first of which stops once the vectors are stored."""

    def interrupt(*_):
        raise KeyboardInterrupt

    out = corpus / "index"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedding.store, "BATCH_PASSAGES", 16)
        patch.setattr(embedding, "MOST_WITHOUT_RAY", 0)
        with pytest.MonkeyPatch.context() as stop, pytest.raises(KeyboardInterrupt):
            stop.setattr(indexing, "write_dense", interrupt)
            indexing.build_index([str(corpus)], str(out))
        with pytest.raises(InputError, match="unfinished"):
            Index(str(out))
        for step in ("store_passages", "index_words"):
            patch.setattr(indexing, step, interrupt)
        for step in ("ShardEmbedder", "ray_session"):
            patch.setattr(embedding, step, interrupt)
        assert "62 passages from 21 pages" in fec("index", corpus, "--out", out).stdout
    return str(out)


@pytest.mark.parametrize(
    ("name", "for_verifier"), [("rerank", False), ("rerank", True), ("lexical", False), ("dense", False)]
)
def test_each_retriever_finds_the_evidence_whatever_the_batch(index, corpus, name, for_verifier):
    retriever = load_retriever(RetrievalSettings(index, name, for_verifier=for_verifier))
    found = retriever.retrieve(CLAIMS)
    by_id = {claim.id: passages for claim, passages in zip(CLAIMS, found, strict=True)}
    for claim, gold in {"curie": "Marie_Curie#1", "mars": "Mars#1", "titanic": "Titanic#1"}.items():
        assert gold in [passage.passage_id for passage in by_id[claim]]
    best, second = by_id["mars"]
    assert (best.title, best.source) == ("Mars", str(corpus / "corpus.jsonl"))
    assert best.score >= second.score
    assert [retriever.retrieve([claim])[0] for claim in CLAIMS] == found
    assert retriever.retrieve([]) == []


def test_pointers_are_looked_up(index):
    retriever = load_retriever(RetrievalSettings(index, gold=True))
    zurich, zoo, bern = read_claims(str(INPUTS / "fever-claims.jsonl"))
    inline = Claim("A claim.", gold_evidence=(Passage("Kept."),))
    (limmat,), nothing, kept = retriever.retrieve([zurich, zoo, inline])
    assert (limmat.title, limmat.text) == ("Zürich (city)", "It lies on the Limmat.")
    assert (nothing, kept) == ((), inline.gold_evidence)
    with pytest.raises(ClaimError, match="page 'Bern' is not"):
        retriever.retrieve([bern])
    with pytest.raises(ClaimError, match="no line 9"):
        retriever.retrieve([replace(bern, gold_evidence=(Passage("", passage_id="Mars#9"),))])


def test_models_are_named_and_a_users_class_is_built(index):
    assert retriever_models(RetrievalSettings(index)) == [ENCODER, RERANKER]
    assert retriever_models(RetrievalSettings(index, "lexical")) == []
    with pytest.raises(InputError, match="choose from rerank"):
        retriever_models(RetrievalSettings(index, "psychic"))
    own = load_retriever(
        RetrievalSettings(index, "fec_ray.sources.retrievers.lexical:LexicalRetriever", top_k=1)
    )
    assert len(own.retrieve(CLAIMS)[0]) == 1


@pytest.mark.parametrize("pattern", ["passages/*", "dense/*", "lexical/*.idx", "corpus.json"])
def test_damage_is_a_plain_error(index, tmp_path, pattern):
    copy = shutil.copytree(index, tmp_path / "index")
    file = next(copy.glob(pattern))
    file.write_bytes(file.read_bytes()[::-1])
    with pytest.raises(InputError, match=f"damaged: .*{file.name}"):
        Index(str(copy))
    file.unlink()
    with pytest.raises(InputError, match="is missing"):
        Index(str(copy))


def test_a_changed_corpus_is_noticed(index, corpus, caplog):
    pages = corpus / "corpus.jsonl"
    original = pages.read_text()
    os.utime(pages, (0, 0))
    warn_if_stale(index)
    assert "stale" not in caplog.text
    pages.write_text(original.replace("1867", "1868"))
    try:
        warn_if_stale(index)
    finally:
        pages.write_text(original)
    assert "corpus.jsonl has changed" in caplog.text


def test_a_large_update_is_embedded_on_ray(index, corpus, tmp_path, monkeypatch):
    copy = str(shutil.copytree(index, tmp_path / "index"))
    (tmp_path / "cafe.txt").write_text("The cafe sells tea.")
    monkeypatch.setattr(embedding, "MOST_WITHOUT_RAY", 0)
    assert "Passages embedded: 1" in fec("index", tmp_path / "cafe.txt", corpus, "--out", copy).stdout
    before, after = (load_retriever(RetrievalSettings(name, "dense")) for name in (index, copy))
    assert after.retrieve([Claim("Who sells tea?")])[0][0].text == "The cafe sells tea."
    assert after.retrieve(CLAIMS[:1]) == before.retrieve(CLAIMS[:1])


def test_a_finished_index_is_kept_and_other_settings_are_refused(index, corpus):
    assert indexing.build_index([str(corpus)], index).complete
    assert not Path(index, "vectors").exists()
    assert json.loads(Path(index, "skipped.jsonl").read_text())["file"] == str(corpus / "photo.png")
    with pytest.raises(InputError, match="passages was 'sentences'"):
        indexing.build_index([str(corpus)], index, IndexSettings(PassageKind.CHUNKS))


def test_an_unusable_corpus_leaves_nothing_in_the_way(tmp_path):
    (tmp_path / "empty.txt").write_text("...")
    with pytest.raises(InputError, match="no text"):
        indexing.build_index([str(tmp_path / "empty.txt")], str(tmp_path / "index"))
    assert not (tmp_path / "index/_manifest.json").exists()


def test_an_index_behind_a_uri(index, tmp_path, monkeypatch):
    """A folder stands in for the bucket."""
    shutil.copytree(index, tmp_path / "bucket/index")
    bucket = fs.SubTreeFileSystem(str(tmp_path), fs.LocalFileSystem())
    monkeypatch.setattr(location, "open_store", lambda _: bucket)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    remote = Location.of("store://bucket/index")
    (tmp_path / "bucket/index/lexical").rename(tmp_path / "old-lexical")
    with monkeypatch.context() as patch:
        # A bucket needs no folder made before a file is written into it.
        patch.setattr(Location, "delete", Location.make_folder)
        indexing.index_words(62, remote)
    manifest = Index(index).manifest
    manifest.with_details({"files": indexing.layout.seals(remote)}, complete=True).write(remote)
    here, there = (load_retriever(RetrievalSettings(name, "lexical")) for name in (index, str(remote)))
    assert there.retrieve(CLAIMS) == here.retrieve(CLAIMS)
    assert [file.name for file in claim_files("store://bucket/*/skip*.jsonl")] == ["skipped.jsonl"]
