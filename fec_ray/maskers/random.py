"""Masks half of a claim's words at random."""

from collections.abc import Sequence

from fec_ray.maskers.seeding import claim_generator
from fec_ray.records import Claim, MaskedClaim
from fec_ray.settings import MaskSettings
from fec_ray.text.words import find_words


class RandomMasker:
    def __init__(self, settings: MaskSettings) -> None:
        self._seed = settings.seed

    def mask(self, claims: Sequence[Claim]) -> list[MaskedClaim]:
        return [random_mask(claim, self._seed) for claim in claims]


def random_mask(claim: Claim, seed: int) -> MaskedClaim:
    count = len(find_words(claim.text))
    chosen = claim_generator(claim, seed).permutation(count)[: max(count // 2, 1)]
    return MaskedClaim(claim, tuple(sorted(chosen.tolist())))
