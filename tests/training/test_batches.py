import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from fec_ray.training.batches import batches_from, count_steps, plan_epoch, split_into_passes


def examples(rows, variants):
    return [
        {"row": row, "epoch": epoch, "input_ids": [epoch] * (1 + row % 7)}
        for row in range(rows)
        for epoch in range(variants)
    ]


@given(st.integers(1, 500), st.integers(1, 9), st.integers(0, 5))
def test_an_epoch_holds_each_example_once(count, batch_size, seed):
    batches = plan_epoch(np.arange(count) % 11, batch_size, seed, epoch=0)
    assert sorted(np.concatenate(batches)) == list(range(count))
    assert len(batches) == count_steps(count, batch_size, epochs=1)


@given(st.lists(st.integers(0, 60), min_size=1, max_size=40), st.integers(1, 200))
def test_passes_hold_each_example_once_and_keep_to_their_size(lengths, tokens):
    batch = [{"row": row, "input_ids": [0] * length} for row, length in enumerate(lengths)]
    passes = split_into_passes(batch, tokens)
    assert [example for one in passes for example in one] == batch
    for one in passes:
        assert len(one) == 1 or len(one) * max(len(example["input_ids"]) for example in one) <= tokens
    if len(batch) * max(*lengths, 1) <= tokens:
        assert len(passes) == 1


def test_batches_need_little_padding_and_change_each_epoch():
    lengths = np.random.default_rng(0).integers(20, 200, 4000)
    first, second = (plan_epoch(lengths, 16, 0, epoch) for epoch in (0, 1))
    assert sum(len(batch) * lengths[batch].max() for batch in first) < 1.03 * lengths.sum()
    assert not set(map(frozenset, first)) & set(map(frozenset, second))


@given(st.integers(0, 12), st.sampled_from([1, 3]), st.randoms())
def test_resuming_gives_the_remaining_batches_whatever_the_order_of_blocks(step, variants, random):
    rows = examples(13, variants)
    whole = list(batches_from(pa.Table.from_pylist(rows), 0, batch_size=4, epochs=3, seed=0))
    random.shuffle(rows)
    assert (
        list(batches_from(pa.Table.from_pylist(rows), step, batch_size=4, epochs=3, seed=0)) == whole[step:]
    )


def test_each_epoch_reads_its_own_examples():
    batches = batches_from(pa.Table.from_pylist(examples(4, 3)), 0, batch_size=4, epochs=3, seed=0)
    assert [{example["epoch"] for example in batch} for batch in batches] == [{0}, {1}, {2}]
