"""Rate and time left, on standard error: a bar in a terminal, and a line now and then in a log."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def show_progress(label: str, total: int, done: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Gives the function to call with each count of finished units."""
    console = Console(stderr=True)
    # The rate is measured from the first result, so that loading models does not count.
    first: tuple[float, int] | None = None
    last_line = time.monotonic()

    def state() -> str:
        text = f"{done:,}/{total:,} {unit}"
        if first is None or done == first[1]:
            return text
        rate = (done - first[1]) / max(time.monotonic() - first[0], 1e-3)
        return f"{text}, {rate:,.1f} a second, {timedelta(seconds=round((total - done) / rate))} left"

    columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[state]}")
    with Progress(*columns, console=console, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=total, completed=done, state=state())

        def advance(count: int) -> None:
            nonlocal done, first, last_line
            done += count
            first = first or (time.monotonic(), done)
            bar.update(task, completed=done, state=state())
            if not console.is_terminal and (
                done >= total or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES
            ):
                last_line = time.monotonic()
                logger.info("%s: %s", label, state())

        yield advance
