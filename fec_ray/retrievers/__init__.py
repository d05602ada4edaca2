"""Retrievers find the evidence for claims in an index."""

from collections.abc import Sequence
from typing import Protocol

from fec_ray.corpus.index import check_index, warn_if_stale
from fec_ray.methods import find_method
from fec_ray.records import Claim, Passage
from fec_ray.retrievers.gold import GoldRetriever
from fec_ray.settings import RERANKER, RetrievalSettings

__all__ = ["RETRIEVERS", "Retriever", "load_retriever", "retriever_models", "warn_if_stale"]

RETRIEVERS = {
    "rerank": "fec_ray.retrievers.rerank:RerankRetriever",
    "lexical": "fec_ray.retrievers.lexical:LexicalRetriever",
    "dense": "fec_ray.retrievers.dense:DenseRetriever",
}


class Retriever(Protocol):
    def retrieve(self, claims: Sequence[Claim]) -> list[tuple[Passage, ...]]:
        """Each claim's passages, best first. They depend on that claim alone."""
        ...


def load_retriever(settings: RetrievalSettings) -> Retriever:
    if settings.gold:
        return GoldRetriever(settings)
    return find_method("retriever", settings.retriever, RETRIEVERS)(settings)


def retriever_models(settings: RetrievalSettings) -> list[str]:
    """The models that `load_retriever` will load. Checks the name and the index, and loads none."""
    find_method("retriever", settings.retriever, RETRIEVERS)
    encoder = check_index(settings.index).settings["encoder"]
    if settings.gold:
        return []
    return {"rerank": [encoder, RERANKER], "dense": [encoder]}.get(settings.retriever, [])
