"""Which examples make up each step. It depends on the seed alone, never on the number of workers."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fec_ray.training.objective import Example

# Examples are sorted by length within this many batches: little padding, yet new batches each epoch.
_BATCHES_A_BUCKET = 50


def count_steps(examples: int, batch_size: int, epochs: int) -> int:
    return math.ceil(examples / batch_size) * epochs


def plan_epoch(lengths: np.ndarray, batch_size: int, seed: int, epoch: int) -> list[np.ndarray]:
    """Batches of indices into `lengths`, which hold each index once."""
    generator = np.random.default_rng([seed, epoch])
    order = generator.permutation(len(lengths))
    batches = []
    for bucket in _pieces(order, batch_size * _BATCHES_A_BUCKET):
        batches += _pieces(bucket[np.argsort(lengths[bucket], kind="stable")], batch_size)
    return [batches[index] for index in generator.permutation(len(batches))]


def batches_from(
    table: pa.Table, step: int, batch_size: int, epochs: int, seed: int
) -> Iterator[list[Example]]:
    """The batches that follow `step` finished ones.

    `table` holds examples in any order, each with its claim's `row` and the `epoch` it is for. Examples that
    do not vary are there for epoch 0 only.
    """
    variants = pc.max(table["epoch"]).as_py() + 1
    first_epoch, skipped = divmod(step, count_steps(len(table) // variants, batch_size, 1))
    by_epoch = np.lexsort((table["row"].to_numpy(), table["epoch"].to_numpy())).reshape(variants, -1)
    is_padded = "input_ids" in table.column_names
    lengths = pc.list_value_length(table["input_ids"]).to_numpy() if is_padded else np.zeros(len(table))
    for epoch in range(first_epoch, epochs):
        places = by_epoch[epoch % variants]
        batches = plan_epoch(lengths[places], batch_size, seed, epoch)
        for indices in batches[skipped if epoch == first_epoch else 0 :]:
            # Slices, as `take` would first copy the whole table.
            yield [table.slice(place, 1).to_pylist()[0] for place in places[indices]]


def split_into_passes(examples: Sequence[Example], tokens: int) -> list[Sequence[Example]]:
    """Nearly equal groups that each pad to at most `tokens`, or hold one example."""
    longest = max(len(example.get("input_ids", ())) for example in examples)
    count = math.ceil(len(examples) / max(tokens // max(longest, 1), 1))
    return [examples[len(examples) * n // count : len(examples) * (n + 1) // count] for n in range(count)]


def _pieces(values: np.ndarray, size: int) -> list[np.ndarray]:
    return [values[start : start + size] for start in range(0, len(values), size)]
