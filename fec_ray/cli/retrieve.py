"""fec retrieve."""

from typing import Annotated

import typer

from fec_ray.cli import options
from fec_ray.cli.batch import retrieval_settings, run_and_summarise
from fec_ray.settings import ReadSettings, RetrievalSettings


def retrieve(
    claims: options.Claims,
    index: Annotated[str, typer.Option(help="The index to search, made by fec index.")],
    out: options.Out,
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
    """Find evidence for each claim."""
    from fec_ray.distributed.batch.staging import ClaimSource

    source = ClaimSource(claims, ReadSettings(claim_column, encoding, gold), limit, tuple(labels or ()))
    resources = options.resources(
        workers, gpus_per_worker, address, retrieval_workers or workers, retrieval_gpus_per_worker
    )
    retrieval = retrieval_settings(index, retriever, top_k, gold)
    run_and_summarise("retrieve", source, retrieval, [], out, resources, overwrite)
