"""An ESIM classifier (Chen et al. 2017), and the masker that learns to make it say NOT ENOUGH INFO."""

import torch
from torch import Tensor, nn

from fec_ray.models.shah.layers import BiLstm, attention, mean_of

_CLASSIFIER_HIDDEN = 300
_MASKER_HIDDEN = 100


class Esim(nn.Module):
    """Its outputs are in the order of `Label`."""

    def __init__(self, vocabulary: int, width: int, unknown: int) -> None:
        super().__init__()
        self.sizes = {"vocabulary": vocabulary, "width": width, "unknown": unknown}
        hidden = _CLASSIFIER_HIDDEN
        self.embedding = nn.Embedding(vocabulary, width).requires_grad_(False)
        self.encoder = BiLstm(width, hidden)
        self.projection = nn.Sequential(nn.Linear(8 * hidden, hidden), nn.ReLU())
        self.composer = BiLstm(hidden, hidden)
        self.output = nn.Sequential(nn.Linear(8 * hidden, hidden), nn.Tanh(), nn.Linear(hidden, 3))

    def forward(self, claim: Tensor, evidence: Tensor, masked: Tensor | None = None) -> Tensor:
        """Each piece of the claim is blended with the unknown word by its share in `masked`."""
        pieces = self.embedding(claim)
        if masked is not None:
            unknown = self.embedding.weight[self.sizes["unknown"]]
            pieces = pieces + masked[..., None] * (unknown - pieces)
        one = self.encoder(pieces, claim > 0), claim > 0
        other = self.encoder(self.embedding(evidence), evidence > 0), evidence > 0
        return self.output(torch.cat([*self._compare(*one, *other), *self._compare(*other, *one)], dim=1))

    def _compare(self, states: Tensor, present: Tensor, others: Tensor, there: Tensor) -> list[Tensor]:
        aligned = attention(states, others, there) @ others
        joined = torch.cat([states, aligned, states - aligned, states * aligned], dim=-1)
        composed = self.composer(self.projection(joined), present)
        return [mean_of(composed, present), composed.masked_fill(~present[..., None], -1).amax(dim=1)]


class NeutralityNetwork(nn.Module):
    def __init__(self, vocabulary: int, width: int, unknown: int) -> None:
        super().__init__()
        self.classifier = Esim(vocabulary, width, unknown).requires_grad_(False)
        self.sizes = self.classifier.sizes
        self.encoder = BiLstm(width, _MASKER_HIDDEN)
        self.bilinear = nn.Linear(2 * _MASKER_HIDDEN, 2 * _MASKER_HIDDEN, bias=False)
        self.decoder = BiLstm(4 * _MASKER_HIDDEN, _MASKER_HIDDEN)
        self.output = nn.Linear(2 * _MASKER_HIDDEN, 1)

    def forward(self, claim: Tensor, evidence: Tensor) -> Tensor:
        """Each piece's probability of being masked."""
        states, others = (self.encoder(self.classifier.embedding(ids), ids > 0) for ids in (claim, evidence))
        aligned = attention(self.bilinear(states), others, evidence > 0) @ others
        decoded = self.decoder(torch.cat([states, aligned], dim=-1), claim > 0)
        return self.output(decoded)[..., 0].sigmoid() * (claim > 0)
