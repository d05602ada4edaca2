"""A pointer-generator that encodes the masked claim and the evidence apart, and copies from both."""

import torch
from torch import Tensor, nn

from fec_ray.models.shah.layers import BiLstm, Lstm, attention, mean_of

_EMBEDDING = 128
_HIDDEN = 256

# Word pieces and their states, for the claim and for the evidence.
Sources = list[tuple[Tensor, Tensor]]
State = tuple[Tensor, Tensor]


class PointerNetwork(nn.Module):
    def __init__(self, vocabulary: int, end: int) -> None:
        super().__init__()
        self.sizes = {"vocabulary": vocabulary, "end": end}
        self.embedding = nn.Embedding(vocabulary, _EMBEDDING)
        self.encoder = BiLstm(_EMBEDDING, _HIDDEN)
        self.bridge = nn.Linear(4 * _HIDDEN, 2 * _HIDDEN)
        self.decoder = Lstm(_EMBEDDING, _HIDDEN)
        self.queries = nn.ModuleList(nn.Linear(_HIDDEN, 2 * _HIDDEN) for _ in range(2))
        features = _EMBEDDING + 5 * _HIDDEN
        self.gates = nn.Linear(features, 2)
        self.generator = nn.Sequential(nn.Linear(features, _EMBEDDING), nn.Linear(_EMBEDDING, vocabulary))

    def forward(self, claim: Tensor, evidence: Tensor, target: Tensor) -> Tensor:
        """The probability of each piece of the target, given those before it."""
        odds, _ = self._next(nn.functional.pad(target[:, :-1], (1, 0)), *self._encode(claim, evidence))
        return odds.gather(-1, target[..., None])[..., 0]

    @torch.no_grad()
    def write(self, claim: Tensor, evidence: Tensor) -> list[list[int]]:
        """Greedily, and without the end token."""
        sources, state = self._encode(claim, evidence)
        written, end = claim.new_zeros(len(claim), 1), self.sizes["end"]
        while written.size(1) <= claim.size(1) + 16 and not (written == end).any(dim=1).all():
            odds, state = self._next(written[:, -1:], sources, state)
            written = torch.cat([written, odds.argmax(dim=-1)], dim=1)
        return [row[1 : [*row, end].index(end)] for row in written.tolist()]

    def _encode(self, claim: Tensor, evidence: Tensor) -> tuple[Sources, State]:
        sources = [(ids, self.encoder(self.embedding(ids), ids > 0)) for ids in (claim, evidence)]
        summary = torch.cat([mean_of(states, ids > 0) for ids, states in sources], dim=-1)
        hidden, cell = self.bridge(summary).tanh()[None].chunk(2, dim=-1)
        return sources, (hidden.contiguous(), cell.contiguous())

    def _next(self, previous: Tensor, sources: Sources, state: State) -> tuple[Tensor, State]:
        embedded = self.embedding(previous)
        decoded, state = self.decoder(embedded, state)
        looks = [
            attention(query(decoded), states, ids > 0)
            for query, (ids, states) in zip(self.queries, sources, strict=True)
        ]
        contexts = [look @ states for look, (_, states) in zip(looks, sources, strict=True)]
        features = torch.cat([embedded, decoded, *contexts], dim=-1)
        generate, from_claim = self.gates(features).sigmoid().chunk(2, dim=-1)
        odds = generate * self.generator(features).softmax(dim=-1)
        for share, look, (ids, _) in zip((from_claim, 1 - from_claim), looks, sources, strict=True):
            odds = odds.scatter_add(-1, ids[:, None].expand_as(look), (1 - generate) * share * look)
        return odds, state
