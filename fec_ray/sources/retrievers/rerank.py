"""A cross-encoder chooses among the lexical and the dense retriever's best."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fec_ray.core.records import Claim, Passage
from fec_ray.core.settings import RERANKER, RetrievalSettings
from fec_ray.models.classifier import PairClassifier
from fec_ray.sources.corpus.dense import FLAT_PASSAGES
from fec_ray.sources.corpus.index import check_index
from fec_ray.sources.retrievers.dense import DenseRetriever
from fec_ray.sources.retrievers.lexical import LexicalRetriever

# From each retriever, beyond the number asked for. In a large corpus more passages look alike.
_SPARE_CANDIDATES = 4
_SPARE_CANDIDATES_IF_LARGE = 18
# In a corpus this small, the cross-encoder takes a third of a check's time and finds the readers no more.
# In 30,000 sentences of Wikipedia it does find more.
_MERGED_PASSAGES = 20_000
_RANK_OFFSET = 4


class RerankRetriever:
    def __init__(self, settings: RetrievalSettings) -> None:
        passages = check_index(settings.index).details["passages"]
        spare = _SPARE_CANDIDATES_IF_LARGE if passages > FLAT_PASSAGES else _SPARE_CANDIDATES
        wider = replace(settings, top_k=settings.top_k + spare)
        self._lexical, self._dense = LexicalRetriever(wider), DenseRetriever(wider)
        only_merges = settings.for_verifier and passages <= _MERGED_PASSAGES
        self._reranker = None if only_merges else PairClassifier(RERANKER)
        self._top_k = settings.top_k

    def retrieve(self, claims: Sequence[Claim]) -> list[tuple[Passage, ...]]:
        candidates = list(map(_merged, self._lexical.retrieve(claims), self._dense.retrieve(claims)))
        if self._reranker:
            groups = [
                [(claim.text, passage.titled_text) for passage in own]
                for claim, own in zip(claims, candidates, strict=True)
            ]
            candidates = [
                dict(zip(own, logits[:, -1].tolist(), strict=True))
                for own, logits in zip(candidates, self._reranker.logits(groups), strict=True)
            ]
        return list(map(self._best, candidates))

    def _best(self, scores: dict[Passage, float]) -> tuple[Passage, ...]:
        ranked = sorted(scores.items(), key=lambda scored: -scored[1])
        return tuple(replace(passage, score=round(score, 4)) for passage, score in ranked[: self._top_k])


def _merged(*rankings: Sequence[Passage]) -> dict[Passage, float]:
    """Scored by reciprocal rank. A sentence that the corpus repeats is there once."""
    first_of_each: dict[str, Passage] = {}
    scores: defaultdict[Passage, float] = defaultdict(float)
    for ranking in rankings:
        distinct = dict.fromkeys(first_of_each.setdefault(each.titled_text, each) for each in ranking)
        for rank, passage in enumerate(distinct):
            scores[passage] += 1 / (_RANK_OFFSET + rank)
    return scores
