"""Ray waits for room for a worker silently and for ever. This says so, and ends the wait at a limit."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from fec_ray.core.errors import FecError
from fec_ray.distributed.autoscaler import Shape
from fec_ray.distributed.capacity import live_nodes
from fec_ray.distributed.ray_internals import free_resources, placed_actors

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 2.0
_SECONDS_BETWEEN_NOTICES = 30.0
_SECONDS_TO_STOP = 60.0


@contextmanager
def watch_for_workers(
    class_name: str,
    each: Shape,
    limit_minutes: float | None,
    count: int = 1,
    check: Callable[[], None] | None = None,
) -> Iterator[None]:
    """Counts as a wait any time in which fewer than `count` actors of this class have a process.

    So it also covers a job whose nodes are taken away. `check` is called at each look, and a FecError from it
    ends the block. With that or a limit, call this in the main thread.
    """
    finished = threading.Event()
    given_up: list[FecError] = []

    def look_until_finished() -> None:
        since, notices = time.monotonic(), 0
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            if check:
                check()
            if placed_actors(class_name) >= count:
                since, notices = time.monotonic(), 0
                continue
            waited = time.monotonic() - since
            if limit_minutes and waited >= limit_minutes * 60:
                raise FecError(
                    f"reached --wait-limit while waiting {_describe(each, count, waited)}\n"
                    "The same command goes on from where it stopped"
                )
            if waited >= (notices + 1) * _SECONDS_BETWEEN_NOTICES:
                notices += 1
                logger.info("Waiting %s", _describe(each, count, waited))

    def watch() -> None:
        try:
            look_until_finished()
        except FecError as error:
            given_up.append(error)
        # Python drops an interrupt that lands in a finaliser, so it may have to be sent again.
        while not finished.is_set():
            # Ctrl-C is the one way to stop that Ray Data, Train and Serve all heed.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            finished.wait(_SECONDS_TO_STOP)

    watcher = threading.Thread(target=watch, daemon=True)
    with ExitStack() as cleanup:
        if limit_minutes or check:
            # A shell's background jobs ignore Ctrl-C.
            before = signal.signal(signal.SIGINT, signal.default_int_handler)
            cleanup.callback(signal.signal, signal.SIGINT, before)
        try:
            watcher.start()
            try:
                yield
            finally:
                finished.set()
                watcher.join()
        # Ray Train turns the interrupt into an exit or an error of its own.
        except BaseException:
            if not given_up:
                raise
            raise given_up[0] from None


def _describe(each: Shape, count: int, waited: float) -> str:
    reason = why_waiting(each, count, live_nodes(), free_resources())
    holding = " and ".join(f"{amount:g} {name}" for name, amount in each.items() if amount)
    wanted = f"a worker with {holding}" if count == 1 else f"{count} workers, each with {holding}"
    return f"for {wanted} ({timedelta(seconds=round(waited))} so far): {reason}"


def why_waiting(each: Shape, count: int, nodes: Sequence[Shape], free: Sequence[Shape]) -> str:
    needs = {name: amount for name, amount in each.items() if amount}
    room = sum(min(int(node.get(name, 0) / amount) for name, amount in needs.items()) for node in nodes)
    if room < count:
        return (
            f"the nodes that are up have room for {room or 'none'}, and no other has come. "
            "`ray status` shows why; a cloud's quota is a common cause"
        )

    def total(name: str, shapes: Sequence[Shape]) -> float:
        return sum(shape.get(name, 0) for shape in shapes)

    amounts = " and ".join(f"{total(name, free):g} of {total(name, nodes):g} {name}s" for name in needs)
    return f"{amounts} are free. `ray status` shows what is in use"
