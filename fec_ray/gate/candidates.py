"""Fixes for a refuted claim, in the order in which they are put to the verifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from fec_ray.correctors import Corrector, Rewrite, rewrites_of
from fec_ray.gate.case import Case
from fec_ray.gate.guards import lost_kinds, objection, words_removed
from fec_ray.gate.suspects import candidate_masks, polarity_edits
from fec_ray.records import MaskedClaim, Passage
from fec_ray.text.articles import agree_articles
from fec_ray.text.edits import Edit, apply_edits
from fec_ray.text.mentions import content_stems
from fec_ray.text.splice import splice
from fec_ray.text.words import find_words

# A fix costs its corrector's negative log-probability, plus these.
_COST_A_WORD = 0.15
# For answering a wrong month, year, number or name with something else.
_COST_OF_A_LOST_KIND = 0.5
_COST_OF_A_PART = 2.0
_COST_OF_DROPPING_A_WORD = 1.5


@dataclass(frozen=True)
class Candidate:
    edits: tuple[Edit, ...]
    text: str
    cost: float


def propose(corrector: Corrector, cases: Sequence[Case]) -> list[list[Candidate]]:
    """For each case the fixes that pass the guards, cheapest first."""
    masks = [candidate_masks(case) if getattr(corrector, "uses_masks", True) else [()] for case in cases]
    asked = [_focused(case, mask) for case, tried in zip(cases, masks, strict=True) for mask in tried]
    answers = iter(rewrites_of(corrector, asked))
    return [
        _rank(case, [rewrite for _ in tried for rewrite in next(answers)])
        for case, tried in zip(cases, masks, strict=True)
    ]


def _focused(case: Case, mask: tuple[int, ...]) -> MaskedClaim:
    """The corrector reads only what the verifier read, and long evidence is not searched again."""
    evidence = tuple(Passage(excerpt.text, excerpt.title) for excerpt in case.premise.excerpts)
    return MaskedClaim(replace(case.claim, evidence=evidence), mask)


def _rank(case: Case, rewrites: Sequence[Rewrite]) -> list[Candidate]:
    text = case.claim.text
    cheapest: dict[str, Candidate] = {}
    for proposed, cost in sorted(_edit_sets(case, rewrites), key=lambda pair: pair[1]):
        edits = agree_articles(text, proposed)
        fixed = apply_edits(text, edits)
        if fixed not in cheapest and not objection(case, edits):
            changed = words_removed(text, edits) + sum(len(find_words(edit.replacement)) for edit in edits)
            cost += _COST_A_WORD * changed + _COST_OF_A_LOST_KIND * lost_kinds(text, fixed)
            cheapest[fixed] = Candidate(edits, fixed, cost)
    return sorted(cheapest.values(), key=lambda candidate: candidate.cost)


def _edit_sets(case: Case, rewrites: Sequence[Rewrite]) -> Iterator[tuple[tuple[Edit, ...], float]]:
    text, drops = case.claim.text, list(polarity_edits(case.claim.text))
    for edit in drops:
        yield (edit,), _COST_OF_DROPPING_A_WORD
    for rewrite in rewrites:
        edits = splice(text, rewrite.text, case.evidence)
        # T5 would rather fill a blank than close it, so a filler in place of "not" is a vote for dropping it.
        for drop in drops if len(edits) == 1 and not content_stems(edits[0].replacement) else ():
            if not drop.replacement and drop.start <= edits[0].start < edits[0].end <= drop.end:
                edits = (drop,)
        yield edits, -rewrite.log_probability
        # One of a rewrite's changes may be all that is needed.
        for edit in edits if len(edits) > 1 else ():
            yield (edit,), _COST_OF_A_PART - rewrite.log_probability
