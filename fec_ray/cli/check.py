"""fec check."""

from typing import Annotated, Literal

import typer

from fec_ray.cli import options
from fec_ray.cli.batch import retrieval_settings, run_and_summarise
from fec_ray.settings import GATE_VERIFIER, ReadSettings, RetrievalSettings


def check(
    claims: options.Claims,
    out: options.Out,
    method: Annotated[Literal["verifier"], typer.Option(help="How to check.")] = "verifier",
    verifier: options.Verifier = GATE_VERIFIER,
    index: options.Index = None,
    retriever: options.Retriever = RetrievalSettings.retriever,
    top_k: options.TopK = RetrievalSettings.top_k,
    gold: options.Gold = False,
    overwrite: options.Overwrite = False,
    limit: options.Limit = None,
    labels: options.Labels = None,
    claim_column: options.ClaimColumn = None,
    encoding: options.Encoding = ReadSettings.encoding,
    workers: options.Workers = None,
    retrieval_workers: options.RetrievalWorkers = None,
    gpus_per_worker: options.GpusPerWorker = 0,
    retrieval_gpus_per_worker: options.RetrievalGpusPerWorker = None,
    address: options.Address = None,
) -> None:
    """Label each claim SUPPORTS, REFUTES or NOT ENOUGH INFO."""
    from fec_ray.distributed.batch.stages import check_stage
    from fec_ray.distributed.batch.staging import ClaimSource
    from fec_ray.models.checkpoints import portable_name

    source = ClaimSource(claims, ReadSettings(claim_column, encoding, gold), limit, tuple(labels or ()))
    resources = options.resources(
        workers, gpus_per_worker, address, retrieval_workers, retrieval_gpus_per_worker
    )
    stage = check_stage(method, portable_name(verifier), resources.workers)
    retrieval = retrieval_settings(index, retriever, top_k, gold)
    run_and_summarise("check", source, retrieval, [stage], out, resources, overwrite)
