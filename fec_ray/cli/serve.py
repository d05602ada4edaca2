"""fec serve."""

from dataclasses import asdict
from typing import Annotated

import typer

from fec_ray.cli import options
from fec_ray.cli.batch import correction_settings, retrieval_settings
from fec_ray.settings import CorrectionSettings, RetrievalSettings


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="FEC_TOKEN",
            help="Require this bearer token. Prefer the variable: other users can read a command line.",
        ),
    ] = None,
    queue: Annotated[
        int | None,
        typer.Option(min=1, help="Claims that may wait for each worker. By default 64, or 512 on a GPU."),
    ] = None,
    corrector: options.Corrector = CorrectionSettings.corrector,
    masker: options.GateMasker = None,
    verifier: options.Verifier = CorrectionSettings.verifier,
    gate: options.Gate = True,
    index: options.Index = None,
    retriever: options.Retriever = RetrievalSettings.retriever,
    top_k: options.TopK = RetrievalSettings.top_k,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    gpus_per_worker: options.GpusPerWorker = 0,
    address: options.Address = None,
) -> None:
    """Serve corrections over HTTP, with a page to try them on."""
    from fec_ray.distributed.serve.arguments import ServeArguments
    from fec_ray.distributed.serve.server import run_server

    # Refuses a wrong --workers before Ray starts.
    options.pool(workers, gpus_per_worker)
    retrieval = retrieval_settings(index, retriever, top_k, gold=False)
    arguments = ServeArguments(
        **asdict(correction_settings(corrector, masker, verifier, gate, seed)),
        index=retrieval.index if retrieval else None,
        retriever=retrieval.retriever if retrieval else retriever,
        top_k=top_k,
        workers=workers,
        gpus_per_worker=gpus_per_worker,
        queue=queue,
    )
    run_server(arguments, host, port, token, address)
