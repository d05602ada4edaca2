"""The bounded queue in front of the replicas. It counts work, in ordinary claims."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from fec_ray.distributed.serve.models import Task
from fec_ray.distributed.serve.refusal import Refusal
from fec_ray.records import Claim, Passage

_CLAIM_CHARACTERS_A_UNIT = 200
_EVIDENCE_CHARACTERS_A_UNIT = 20_000


class Replicas(Protocol):
    # How many have their models loaded.
    running: int

    async def ask(self, task: Task, claim: Claim) -> Any:
        """The task's result or a ClaimError. Raises Refusal where no replica could answer."""


def claim_work(claim: Claim) -> int:
    return 1 + len(claim.text) // _CLAIM_CHARACTERS_A_UNIT + evidence_work(claim.evidence)


def evidence_work(passages: Sequence[Passage]) -> int:
    characters = sum(len(passage.title) + len(passage.text) for passage in passages)
    return characters // _EVIDENCE_CHARACTERS_A_UNIT


class Backlog:
    """A request is let in whenever the queue is below its bound, so large ones are not starved by small."""

    def __init__(self, replicas: Replicas, size: int, window: int) -> None:
        """Both sizes are for each running replica. `window` is how many claims one request may have out."""
        self.replicas, self._size, self._window = replicas, size, window
        self._tickets: set[Ticket] = set()

    @property
    def work(self) -> int:
        return sum(ticket.work for ticket in self._tickets)

    def require_ready(self) -> None:
        if not self.replicas.running:
            raise Refusal(503, "the models are loading; try again shortly")

    def require_room(self) -> None:
        self.require_ready()
        if self.work >= self._size * self.replicas.running:
            raise Refusal(429, "the queue is full; try again shortly")

    @contextmanager
    def admit(self, work: int) -> Iterator["Ticket"]:
        self.require_room()
        ticket = Ticket(self.replicas, work, self._window * self.replicas.running)
        self._tickets.add(ticket)
        try:
            yield ticket
        finally:
            self._tickets.remove(ticket)
            ticket.close()


class Ticket:
    """One request's place in the queue. Its claims go a few at a time, so other requests' pass between."""

    def __init__(self, replicas: Replicas, work: int, window: int) -> None:
        self.work = work
        self._replicas, self._window = replicas, asyncio.Semaphore(window)
        self._asking: list[asyncio.Task[Any]] = []
        self._closed = False

    async def ask(self, task: Task, claims: Sequence[Claim]) -> list[Any]:
        if self._closed:
            raise asyncio.CancelledError
        self._asking = [asyncio.create_task(self._ask_one(task, claim)) for claim in claims]
        return await asyncio.gather(*self._asking)

    def close(self) -> None:
        """Drop what is left, once the client has gone or the request has failed."""
        self._closed = True
        for asking in self._asking:
            asking.cancel()

    async def _ask_one(self, task: Task, claim: Claim) -> Any:
        async with self._window:
            outcome = await self._replicas.ask(task, claim)
        self.work = max(1, self.work - claim_work(claim))
        return outcome
