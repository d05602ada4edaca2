"""Runs one course of training on Ray: encodes with Ray Data, trains with Ray Train, and stores the best."""

import logging
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import ray
import ray.train
from ray.train.torch import TorchTrainer
from ray.util.queue import Queue

from fec_ray.core.errors import FecError
from fec_ray.core.settings import Pool
from fec_ray.distributed.capacity import fit_pool
from fec_ray.distributed.environment import worker_environment
from fec_ray.distributed.pool import quiet_ray_data
from fec_ray.distributed.progress import show_progress
from fec_ray.distributed.ray_internals import TRAIN_WORKER
from fec_ray.distributed.train.encoding import encode_claims
from fec_ray.distributed.train.loop import EXAMPLES, SCORE, Course, train_on_worker
from fec_ray.distributed.train.workers import plan_workers, torch_config, training_pool
from fec_ray.distributed.waiting import watch_for_workers
from fec_ray.files.storage.location import Location
from fec_ray.training.folder import CHECKPOINTS
from fec_ray.training.learner import initial_model, restore_weights
from fec_ray.training.objective import Calibrated, Objective
from fec_ray.training.selection import Split
from fec_ray.training.settings import TrainingSettings

logger = logging.getLogger(__name__)

_RESTARTS = 3
# glibc hands large tensors back to the kernel when they are freed, and every step then faults them in again.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32), "MALLOC_ARENA_MAX": "1"}
# Each batch has its own shapes, and by default oneDNN and torch each keep kernels for 1,024 of them. With
# those among the freed tensors, a worker grows by gigabytes. One step needs only a few dozen.
_KEEP_FEW_KERNELS = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64", "LRU_CACHE_CAPACITY": "64"}


def fit(
    objective: Objective, settings: TrainingSettings, split: Split, out: Location, pool: Pool
) -> dict[str, Any]:
    """Train, or go on from the checkpoint in `out`. Leaves the best model there, and gives the curves."""
    course = Course(objective, settings, len(split.train), split.validation, split.metric)
    logger.info(
        "Learning from %s claims, and validating on %s", f"{course.examples:,}", f"{len(course.validation):,}"
    )
    quiet_ray_data()
    logging.getLogger("ray.train").setLevel(logging.CRITICAL)
    workers = training_pool(pool)
    # Before the encoding, as this refuses workers that can never come.
    possible = fit_pool(workers)
    examples = encode_claims(split.train, course, pool)
    scaling = plan_workers(workers, possible, course.settings)
    each = scaling.resources_per_worker
    memory = {} if scaling.use_gpu else _KEEP_FREED_MEMORY | _KEEP_FEW_KERNELS
    environment = worker_environment(uses_gpu=scaling.use_gpu, cores=each["CPU"], **memory)
    with _shown_news(course.steps) as news:
        trainer = TorchTrainer(
            lambda: train_on_worker(course, news),
            torch_config=torch_config(scaling),
            scaling_config=scaling,
            datasets={EXAMPLES: examples},
            # Each worker takes its share of every batch, so their number does not change the result.
            dataset_config=ray.train.DataConfig(datasets_to_split=[]),
            run_config=ray.train.RunConfig(
                name=CHECKPOINTS,
                storage_path=out.path,
                storage_filesystem=out.filesystem,
                failure_config=ray.train.FailureConfig(max_failures=_RESTARTS),
                checkpoint_config=ray.train.CheckpointConfig(num_to_keep=1, checkpoint_score_attribute=SCORE),
                worker_runtime_env=environment,
            ),
        )
        with watch_for_workers(TRAIN_WORKER, each, pool.wait_limit, scaling.min_workers):
            result = _run(trainer)
    if isinstance(result.return_value, FecError):
        raise result.return_value
    best = result.get_best_checkpoint(SCORE, "max")
    _export(course, best, out)
    position = result.return_value
    # Of equal scores Ray keeps the latest.
    chosen = max(position.validation, key=lambda entry: (entry["value"], entry["step"]))
    return {"history": position.history, "validation": position.validation, "best": chosen}


def _run(trainer: TorchTrainer) -> ray.train.Result:
    with ExitStack() as cleanup:
        # Ray Train takes over Ctrl-C, and never gives it back.
        if threading.current_thread() is threading.main_thread():
            cleanup.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        try:
            return trainer.fit()
        except SystemExit as stop:
            # Its handler exits with status 0, as if there were a model.
            raise (stop if stop.code else KeyboardInterrupt) from None
        except (ray.train.TrainingFailedError, ray.exceptions.RayActorError) as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise FecError(
                f"training failed: {cause}\nThe same command goes on from the last checkpoint"
            ) from error


@contextmanager
def _shown_news(steps: int) -> Iterator[Queue]:
    news = Queue(actor_options={"num_cpus": 0})

    def show() -> None:
        with ExitStack() as shown:
            advance, done = None, 0
            for item in iter(news.get, None):
                if isinstance(item, str):
                    logger.info("%s", item)
                    continue
                advance = advance or shown.enter_context(show_progress("Training", steps, 0, "steps"))
                advance(item - done)
                done = item

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield news
    finally:
        news.put(None)
        thread.join()
        news.shutdown(force=True)


def _export(course: Course, checkpoint: ray.train.Checkpoint, out: Location) -> None:
    model = initial_model(course.objective, course.settings)
    with checkpoint.as_directory() as stored, tempfile.TemporaryDirectory(prefix="fec-model-") as folder:
        restore_weights(model, Path(stored))
        course.objective.save(model, Path(folder))
        if isinstance(course.objective, Calibrated):
            logger.info("Calibrating on the validation rows")
            course.objective.calibrate(Path(folder), course.validation)
        Location.of(folder).copy_to(out)
