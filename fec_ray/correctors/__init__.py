"""Methods that rewrite a claim."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from fec_ray.errors import FecError, InputError
from fec_ray.methods import find_method
from fec_ray.models.checkpoints import find_checkpoint, portable_name
from fec_ray.models.seq2seq import adapter_base
from fec_ray.records import MaskedClaim
from fec_ray.settings import FILLER, CorrectionSettings

ADAPTER = str(Path(__file__).with_name("adapter"))

# Each name's T5 models. The gate asks the next only where the last gave no fix.
CORRECTORS = {"default": (ADAPTER, FILLER), "fill": (FILLER,)}


class Rewrite(NamedTuple):
    text: str
    log_probability: float = 0.0


class Corrector(Protocol):
    """A user's own is built as Class(settings), and may set `uses_masks = False`."""

    def correct(self, masked: Sequence[MaskedClaim]) -> Sequence[str | Sequence[Rewrite]]:
        """For each claim, the whole claim rewritten, or several rewrites with the best first."""


def rewrites_of(corrector: Corrector, masked: Sequence[MaskedClaim]) -> list[Sequence[Rewrite]]:
    answers = corrector.correct(masked) if masked else []
    if len(answers) != len(masked):
        raise FecError(f"the corrector gave {len(answers)} results for {len(masked)} claims")
    return [[Rewrite(answer)] if isinstance(answer, str) else answer for answer in answers]


def load_correctors(settings: CorrectionSettings) -> list[Corrector]:
    from fec_ray.correctors.t5 import load_t5_corrector

    if _is_own_class(settings.corrector):
        return [find_method("corrector", settings.corrector, {})(settings)]
    return [load_t5_corrector(find_checkpoint(name), several=settings.gate) for name in _t5_names(settings)]


def corrector_models(settings: CorrectionSettings) -> list[str]:
    """The models that the corrector will load."""
    if _is_own_class(settings.corrector):
        find_method("corrector", settings.corrector, {})
        return []
    models = []
    for name in _t5_names(settings):
        checkpoint = find_checkpoint(name)
        base = adapter_base(checkpoint)
        if (find_checkpoint(base) if base else checkpoint).config().get("model_type") != "t5":
            raise InputError(f"{name} is not a corrector: it is not a T5 model")
        models += [name, base] if base else [name]
    return models


def portable_corrector(name: str) -> str:
    """A built-in name wins over a folder that happens to have it."""
    return name if name in CORRECTORS else portable_name(name)


def _is_own_class(name: str) -> bool:
    return ":" in name and "/" not in name


def _t5_names(settings: CorrectionSettings) -> Sequence[str]:
    name = settings.corrector
    if name in CORRECTORS:
        # The paper's plain path fills a mask, and the adapter takes none.
        return CORRECTORS[name] if settings.gate else [FILLER]
    if "/" not in name and not Path(name).exists():
        raise InputError(
            f"unknown corrector {name!r}; choose from {', '.join(CORRECTORS)}, or give a folder, "
            "a Hub name or module:Class"
        )
    return [name]
