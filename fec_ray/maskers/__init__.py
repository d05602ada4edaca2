"""Methods that pick the words of a claim to rewrite."""

from collections.abc import Sequence
from typing import Protocol

from fec_ray.methods import find_method
from fec_ray.records import Claim, MaskedClaim
from fec_ray.settings import MaskSettings

MASKERS = {
    "lime": "fec_ray.maskers.lime:LimeMasker",
    "lime-stock": "fec_ray.maskers.stock_lime:StockLimeMasker",
    "heuristic": "fec_ray.maskers.heuristic:HeuristicMasker",
    "random": "fec_ray.maskers.random:RandomMasker",
}


class Masker(Protocol):
    """Built as Class(settings). A class with `uses_verifier = True` has the verifier recorded in its runs."""

    def mask(self, claims: Sequence[Claim]) -> list[MaskedClaim]: ...


def load_masker(settings: MaskSettings) -> Masker:
    return find_method("masker", settings.masker, MASKERS)(settings)


def masker_models(settings: MaskSettings) -> list[str]:
    """The models that the masker will load."""
    uses_verifier = getattr(find_method("masker", settings.masker, MASKERS), "uses_verifier", False)
    return [settings.verifier] if uses_verifier else []
