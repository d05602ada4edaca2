"""Evidence from an index, found in the same way for a claim and for a document's statement.

A text that brings evidence is weighed against that alone. The index is searched only for one that has none.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, compress, zip_longest

from fec_ray.core.cases import Context, Original, Run
from fec_ray.core.records import Claim, Passage
from fec_ray.core.settings import RetrievalSettings
from fec_ray.sources.evidence.itself import Itself
from fec_ray.sources.evidence.sections import with_neighbours
from fec_ray.sources.retrievers import load_retriever
from fec_ray.sources.retrievers.search import Found

# A verifier must see a passage's look-alikes in order to tell them apart.
_TIMES_FOR_A_VERIFIER = 4
_QUERY_CONTEXT_CHARACTERS = 200


class IndexEvidence:
    """If not `for_verifier`, a text gets just its `top_k` best passages, as in the papers."""

    def __init__(
        self, settings: RetrievalSettings, *, for_verifier: bool = False, sections: bool = False
    ) -> None:
        self._is_gold, self._is_wide = settings.gold, for_verifier and not settings.gold
        top_k = settings.top_k * (_TIMES_FOR_A_VERIFIER if self._is_wide else 1)
        settings = replace(settings, top_k=top_k, for_verifier=self._is_wide)
        self._index = load_retriever(settings, sections=sections and self._is_wide)

    def of_claims(self, claims: Sequence[Claim], *, replace_own: bool = False) -> list[Found | None]:
        """None for a claim that keeps its own."""
        wanted = [replace_own or self._is_gold or claim.lacks_evidence for claim in claims]
        found = iter(self._search([(claim, Context(claim.question)) for claim in compress(claims, wanted)]))
        return [next(found) if is_wanted else None for is_wanted in wanted]

    def of_run(self, run: Run) -> list[Found]:
        asked = [(Claim(statement.text), statement.context) for statement in run.statements]
        found = self._search(asked, _itself(run.original) if run.original else None)
        return [each._replace(passages=with_neighbours(each.passages, each.section_of)) for each in found]

    def given_to(self, claims: Sequence[Claim]) -> list[Claim]:
        """Raises ClaimError where the index is out of date for a claim."""
        return [
            replace(claim, evidence=found.up_to_date()) if found else claim
            for claim, found in zip(claims, self.of_claims(claims), strict=True)
        ]

    def _search(self, asked: Sequence[tuple[Claim, Context]], document: Itself | None = None) -> list[Found]:
        if not asked:
            return []
        queries = [_queries(claim, context) if self._is_wide else [claim] for claim, context in asked]
        found = iter(self._index.search(list(chain.from_iterable(queries)), document))
        return [_merged([next(found) for _ in each]) for each in queries]


def _queries(claim: Claim, context: Context) -> list[Claim]:
    """As it is, and also with its context, as "It weighs 2 kg" names nothing."""
    parts = [context.question, *context.headings[-1:], context.lead_in or " ".join(context.before)]
    around = " ".join(part[-_QUERY_CONTEXT_CHARACTERS:] for part in parts if part)
    return [claim, replace(claim, text=f"{around} {claim.text}")] if around else [claim]


def _merged(answers: Sequence[Found]) -> Found:
    """The queries take turns to give their best."""
    if stale := next((each for each in answers if each.changed_file), None):
        return stale
    first_of_each: dict[Passage, Passage] = {}
    for passage in filter(None, chain.from_iterable(zip_longest(*(each.passages for each in answers)))):
        first_of_each.setdefault(replace(passage, score=None), passage)
    return answers[0]._replace(passages=tuple(first_of_each.values()))


@lru_cache(maxsize=4)
def _itself(original: Original) -> Itself:
    """A document's runs come one by one, and it is read once for them all."""
    return Itself(original)
