"""Runs numbered shards of work on a Ray Data actor pool.

Only shard numbers flow through Ray Data; an actor reads and writes its shard in storage. So the plan has no
read or write tasks for actors to starve of cores, and a shard that is run twice leaves the same file.
"""

import logging
import os
from collections.abc import Callable, Sequence

import pyarrow as pa
import ray

from fec_ray.distributed.capacity import fit_pool
from fec_ray.distributed.progress import show_progress
from fec_ray.errors import FecError, InputError
from fec_ray.settings import Pool

# Does one shard, and returns how many units of work that was.
ShardWorker = Callable[[int], int]

_SHARDS = pa.schema([("shard", pa.int64())])
_OUTCOMES = pa.schema([("done", pa.int64()), ("error", pa.string()), ("bad_input", pa.bool_())])


class ShardActor:
    def __init__(self, make_worker: Callable[[], ShardWorker], uses_gpu: bool) -> None:
        if not uses_gpu:
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
        # Each actor holds one core, whatever the driver's environment says.
        os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
        self._make_worker = make_worker
        self._worker: ShardWorker | None = None

    def __call__(self, batch: pa.Table) -> pa.Table:
        try:
            self._worker = self._worker or self._make_worker()
            outcome = {"done": sum(self._worker(shard) for shard in batch["shard"].to_pylist())}
            return pa.Table.from_pylist([outcome], _OUTCOMES)
        except (FecError, OSError) as error:
            # Raised here, it would reach the user wrapped in pages of Ray's traceback.
            failure = {"error": str(error), "bad_input": isinstance(error, InputError)}
            return pa.Table.from_pylist([failure], _OUTCOMES)


def run_shards(
    make_worker: Callable[[], ShardWorker],
    shards: Sequence[int],
    pool: Pool,
    *,
    label: str,
    total: int,
    done: int = 0,
    unit: str = "claims",
) -> None:
    """Call `make_worker` once an actor, and its result for each shard. A dead actor's shard is run again."""
    if not shards:
        return
    size = fit_pool(pool)
    quiet_ray_data()
    actors = ray.data.ActorPoolStrategy(
        min_size=min(size.minimum, len(shards)),
        max_size=min(size.maximum, len(shards)),
        max_tasks_in_flight_per_actor=2,
    )
    blocks = [pa.table({"shard": [shard]}, _SHARDS) for shard in shards]
    outcomes = ray.data.from_arrow(blocks).map_batches(
        ShardActor,
        fn_constructor_args=(make_worker, pool.gpus_per_worker > 0),
        batch_size=1,
        batch_format="pyarrow",
        compute=actors,
        num_cpus=1,
        num_gpus=pool.gpus_per_worker,
    )
    with show_progress(label, total, done, unit) as advance:
        for batch in outcomes.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
            for outcome in batch.to_pylist():
                if outcome["error"] is not None:
                    raise (InputError if outcome["bad_input"] else FecError)(outcome["error"])
                advance(outcome["done"])


def quiet_ray_data() -> None:
    """Keep Ray Data's own bars and advice out of the output, and let it wait for workers without limit."""
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    context.print_on_execution_start = False
    context.execution_no_progress_timeout_s = -1
    # A spot node may vanish while its actor starts.
    context.max_consecutive_actor_init_deaths = 10
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
