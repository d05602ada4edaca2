"""DeBERTa's attention with the same results and less work."""

from functools import partial
from typing import Any

import torch


def speed_up_attention(attention: Any, projected: dict[Any, Any] | None = None) -> None:
    if getattr(attention, "share_att_key", False) and set(attention.pos_att_type) == {"c2p", "p2c"}:
        attention.forward = partial(_attend, attention, projected)


def _attend(
    attention: Any,
    projected: dict[Any, Any] | None,
    states: Any,
    mask: Any,
    *_: Any,
    relative_pos: Any,
    rel_embeddings: Any,
    **__: Any,
) -> tuple[Any, None]:
    heads, span, width = attention.num_attention_heads, attention.pos_ebd_size, attention.attention_head_size
    length, scale = states.size(1), (3 * width) ** -0.5
    query, key, value = (
        projection(states).view(-1, length, heads, width).transpose(1, 2)
        for projection in (attention.query_proj, attention.key_proj, attention.value_proj)
    )
    # The bucket of each distance between two tokens, from the furthest back to the furthest ahead.
    distances = torch.cat([relative_pos[0, -1], relative_pos[0, 0, 1:]])
    known = {} if projected is None else projected

    def by_position(tokens: Any, projection: Any, buckets: Any) -> Any:
        if projection not in known:
            known[projection] = projection(rel_embeddings[: 2 * span]).view(-1, heads, width).transpose(0, 1)
        positions = (known[projection] * scale).index_select(1, (buckets + span).clamp(0, 2 * span - 1))
        return _by_pair(tokens @ positions.transpose(-1, -2))

    scores = (
        (query * scale) @ key.transpose(-1, -2)
        + by_position(query, attention.key_proj, distances)
        + by_position(key, attention.query_proj, -distances).transpose(-1, -2)
    )
    # The first token is never padding, so its row says which are.
    padding = (1 - mask[:, :, :1].to(scores.dtype)) * (torch.finfo(scores.dtype).min / 2)
    weights = attention.dropout((scores + padding).softmax(-1))
    return (weights @ value).transpose(1, 2).reshape(-1, length, heads * width), None


def _by_pair(by_distance: Any) -> Any:
    """Shifts each row one place further than the next, by reading it with a shorter stride.

    Gathering each score, as transformers does, takes a fifth of the whole network's time.
    """
    batch, heads, length, columns = by_distance.shape
    flat = by_distance.reshape(batch, heads, -1)[:, :, length - 1 : -1]
    return flat.reshape(batch, heads, length, columns - 1)[:, :, :, :length]
