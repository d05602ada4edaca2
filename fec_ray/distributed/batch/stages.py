"""The steps that a job over claims is made of. A stage holds settings; its models load in the actor."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import pyarrow as pa

from fec_ray.formats import rows
from fec_ray.formats.manifest import require_manifest
from fec_ray.formats.rows import Row
from fec_ray.formats.storage import Location
from fec_ray.maskers import load_masker, masker_models
from fec_ray.records import Claim
from fec_ray.settings import MaskSettings, Pool, RetrievalSettings

# One output row for each claim, or None to filter it out on purpose. It may raise ClaimError.
Processor = Callable[[Sequence[Claim]], Sequence[Row | None]]


@dataclass(frozen=True)
class Stage:
    label: str
    load: Callable[[], Processor]
    schema: pa.Schema
    pool: Pool
    # For the manifest: what changes results, the names of the models, and fingerprints of other input.
    settings: dict[str, Any]
    models: Sequence[str] = ()
    inputs: dict[str, str] = field(default_factory=dict)
    needs_evidence: bool = True


def retrieval_stage(settings: RetrievalSettings, pool: Pool) -> Stage:
    from fec_ray.retrievers import retriever_models

    index = Location.of(settings.index)
    return Stage(
        "Retrieving",
        partial(_load_retriever, replace(settings, index=str(index))),
        rows.CLAIM_SCHEMA,
        pool,
        {} if settings.gold else {"retriever": settings.retriever, "top_k": settings.top_k},
        retriever_models(settings),
        {"index": require_manifest(index, "index").fingerprint},
        needs_evidence=False,
    )


def mask_stage(settings: MaskSettings, pool: Pool) -> Stage:
    models = masker_models(settings)
    return Stage(
        "Masking",
        partial(_load_masker, settings),
        rows.MASK_SCHEMA,
        pool,
        asdict(settings) | {"verifier": settings.verifier if models else None},
        models,
        needs_evidence=settings.masker != "random",
    )


def _load_retriever(settings: RetrievalSettings) -> Processor:
    from fec_ray.retrievers import load_retriever

    retriever = load_retriever(settings)
    return lambda claims: [
        rows.claim_row(replace(claim, evidence=tuple(evidence)))
        for claim, evidence in zip(claims, retriever.retrieve(claims), strict=True)
    ]


def _load_masker(settings: MaskSettings) -> Processor:
    masker = load_masker(settings)
    return lambda claims: [rows.mask_row(masked) for masked in masker.mask(claims)]
