"""What the networks share."""

from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence


class Lstm(nn.LSTM):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__(inputs, hidden, batch_first=True)

    def train(self, mode: bool = True) -> Self:
        """cuDNN gives gradients only in training mode, and without dropout the modes compute the same."""
        return super().train(True)


class BiLstm(nn.Module):
    """Turning each row around is several times faster on a CPU than packed sequences."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward, self.backward = Lstm(inputs, hidden), Lstm(inputs, hidden)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        places = torch.arange(states.size(1), device=states.device)
        mirror = torch.where(present, present.sum(dim=1, keepdim=True) - 1 - places, places)[..., None]
        turned, _ = self.backward(states.take_along_dim(mirror, dim=1))
        return torch.cat([self.onward(states)[0], turned.take_along_dim(mirror, dim=1)], dim=-1)


def attention(queries: Tensor, keys: Tensor, present: Tensor) -> Tensor:
    scores = queries @ keys.transpose(1, 2)
    return scores.masked_fill(~present[:, None], -torch.inf).softmax(dim=-1)


def mean_of(states: Tensor, present: Tensor) -> Tensor:
    return (states * present[..., None]).sum(dim=1) / present.sum(dim=1, keepdim=True)


def as_batch(rows: Sequence[Sequence[int]], network: nn.Module) -> Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    return pad_sequence(tensors, batch_first=True).to(next(network.parameters()).device)
