"""Turns a request's claims or document into the rows of its answer."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
from starlette.concurrency import run_in_threadpool

from fec_ray.distributed.serve.backlog import Backlog, claim_work, evidence_work
from fec_ray.distributed.serve.bodies import ClaimsBody, DocumentBody, Rejected, read_claims, read_document
from fec_ray.distributed.serve.models import Task
from fec_ray.documents.correction import correct_document
from fec_ray.errors import ClaimError
from fec_ray.formats import rows
from fec_ray.formats.rows import Row
from fec_ray.records import Claim, Correction

SCHEMAS: dict[Task, pa.Schema] = {
    "correct": rows.CORRECTION_SCHEMA,
    "mask": rows.MASK_SCHEMA,
    "check": rows.CHECK_SCHEMA,
}
_ROWS: dict[Task, Callable[[Any], Row]] = {
    "correct": rows.correction_row,
    "mask": rows.mask_row,
    "check": lambda checked: rows.check_row(*checked),
}


async def answer_claims(task: Task, body: ClaimsBody, backlog: Backlog) -> list[Row]:
    given = await asyncio.to_thread(read_claims, body)
    usable = [claim for claim in given if isinstance(claim, Claim)]
    with backlog.admit(sum(map(claim_work, usable))) as ticket:
        outcomes = iter(await ticket.ask(task, usable))

    def row_of(claim: Claim | Rejected) -> Row:
        if isinstance(claim, Rejected):
            return _rejected_row(task, claim.claim, claim.reason)
        outcome = next(outcomes)
        if isinstance(outcome, ClaimError):
            return _rejected_row(task, claim, str(outcome))
        return _ROWS[task](outcome)

    return [row_of(claim) for claim in given]


async def answer_document(body: DocumentBody, backlog: Backlog) -> Row:
    """Sentences go to the replicas as claims, so a long text is shared among them and holds up none."""
    document, sentences = await asyncio.to_thread(read_document, body)
    loop = asyncio.get_running_loop()
    # After a ClaimError each sentence is asked about again, alone.
    known: dict[Claim, Correction | ClaimError] = {}

    def correct(claims: Sequence[Claim]) -> list[Correction]:
        if new := [claim for claim in dict.fromkeys(claims) if claim not in known]:
            asking = asyncio.run_coroutine_threadsafe(ticket.ask("correct", new), loop)
            known.update(zip(new, asking.result(), strict=True))
        corrections = []
        for claim in claims:
            if isinstance(outcome := known[claim], ClaimError):
                raise outcome
            corrections.append(outcome)
        return corrections

    with backlog.admit(sentences + evidence_work(document.evidence)) as ticket:
        # Not in asyncio's own threads: these wait on the replicas, and would hold up the reading of bodies.
        corrected = await run_in_threadpool(correct_document, document.text, document.evidence, correct)
    return rows.document_row(corrected)


def _rejected_row(task: Task, claim: Claim, reason: str) -> Row:
    empty: Row = {field.name: [] if pa.types.is_list(field.type) else None for field in SCHEMAS[task]}
    return empty | rows.claim_row(claim) | {"status": "rejected", "reason": reason}
