"""An approximation of LIME: a model that learnt its masks and weights, and needs one pass a claim."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Encoding

from fec_ray.maskers.lime_fit import FEATURES
from fec_ray.models.checkpoints import find_checkpoint
from fec_ray.models.encoder import Encoder
from fec_ray.models.tokenization import EncoderTokenizer
from fec_ray.records import Claim, MaskedClaim
from fec_ray.settings import MaskSettings
from fec_ray.text.words import find_words
from fec_ray.verifier.premise import read_premise


def read_pair(claim: Claim, tokenizer: EncoderTokenizer) -> tuple[Encoding, list[int]]:
    """What a verifier would read, and the place in it of each word's first piece."""
    text = tokenizer.as_text(claim.text)
    pair = tokenizer.encode_with_offsets((read_premise(claim, tokenizer).text, text))
    return pair, [pair.char_to_token(word.start, 1) or 0 for word in find_words(text)]


def predicted_mask(logits: np.ndarray) -> tuple[int, ...]:
    """Of the masks that LIME could give, the one whose overlap with LIME's is likely to be greatest."""
    likeliest = np.argsort(-logits, kind="stable")
    odds = 1 / (1 + np.exp(-logits[likeliest].astype(np.float64)))
    shared = odds.cumsum()[:FEATURES]
    overlaps = shared / (np.arange(1, len(shared) + 1) + odds.sum() - shared)
    return tuple(sorted(likeliest[: overlaps.argmax() + 1].tolist()))


class DistilledMasker:
    def __init__(self, settings: MaskSettings) -> None:
        self._encoder = Encoder(find_checkpoint(settings.masker), "tokens")

    def mask(self, claims: Sequence[Claim]) -> list[MaskedClaim]:
        pairs = [read_pair(claim, self._encoder.tokenizer) for claim in claims]
        outputs = self._encoder.run_encoded(
            [[pair] if claim.has_evidence else [] for claim, (pair, _) in zip(claims, pairs, strict=True)]
        )
        return [
            _masked(claim, output[0][places]) if output else MaskedClaim(claim)
            for claim, (_, places), output in zip(claims, pairs, outputs, strict=True)
        ]


def _masked(claim: Claim, words: np.ndarray) -> MaskedClaim:
    logits, weights = words.T
    return MaskedClaim(claim, predicted_mask(logits), tuple(round(weight, 4) for weight in weights.tolist()))
