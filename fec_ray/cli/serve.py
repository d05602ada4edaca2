"""fec serve."""

from typing import Annotated

import typer

from fec_ray.cli import options
from fec_ray.cli.flags import CorrectingFlags, SearchFlags
from fec_ray.cli.signatures import with_flag_groups
from fec_ray.core.errors import InputError
from fec_ray.core.settings import values_of

_FOR_REVIEW = ("review", "decisions", "host", "port", "token")


@with_flag_groups
def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="FEC_TOKEN",
            help="Require this bearer token. Prefer the variable: other users can read a command line.",
        ),
    ] = None,
    review: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Go through this run's texts, riskiest first. No model is loaded."),
    ] = None,
    decisions: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="With --review: the .jsonl file that keeps the decisions."),
    ] = None,
    queue: Annotated[
        int | None,
        typer.Option(min=1, help="Claims that may wait for each worker. By default 64, or 2,048 on a GPU."),
    ] = None,
    workers: options.Workers = None,
    gpus_per_worker: options.GpusPerWorker = 0,
    address: options.Address = None,
    metrics_port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65535, help="The loopback port of Ray's Prometheus metrics. By default, a free one."
        ),
    ] = None,
    wait_limit: options.WaitLimit = None,
    *,
    models: CorrectingFlags,
    search: SearchFlags,
) -> None:
    """Serve corrections over HTTP, with a page to try them on; or serve a run for review."""
    if review or decisions:
        if not (review and decisions):
            raise InputError("--review RUN and --decisions FILE go together")
        _refuse_flags_of_checking(context)
        from fec_ray.service.review.server import serve_review

        return serve_review(review, decisions, host, port, token)

    from fec_ray.distributed.serve.server import run_server
    from fec_ray.service.arguments import ServeArguments

    # Refuses a wrong --workers before Ray starts.
    options.pool(workers, gpus_per_worker)
    retrieval = search.settings()
    arguments = ServeArguments(
        **values_of(models.settings()),
        **(values_of(retrieval) if retrieval else {}),
        workers=workers,
        gpus_per_worker=gpus_per_worker,
        queue=queue,
        wait_limit=wait_limit,
    )
    return run_server(arguments, host, port, token, address, metrics_port)


def _refuse_flags_of_checking(context: typer.Context) -> None:
    for flag in context.command.params:
        source = context.get_parameter_source(flag.name or "")
        if flag.name not in _FOR_REVIEW and source and source.name == "COMMANDLINE":
            raise InputError(f"--review checks nothing again, so {flag.opts[0]} would have no effect")
