"""Flags that several commands share."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from fec_ray.core.settings import Pool, PoolSize, Resources, RetrievalSettings, Setting, declared

_INPUT = "Input"
_RESOURCES = "Resources (these never change a result)"

_CLAIMS_HELP = "A file, folder, glob or URI of claims."
Claims = Annotated[str, typer.Argument(metavar="CLAIMS", help=_CLAIMS_HELP)]
OUT_HELP = "A folder for Parquet shards, or a name ending in .jsonl or .csv."
Out = Annotated[str, typer.Option(help=OUT_HELP)]
OptionalOut = Annotated[str | None, typer.Option(help=OUT_HELP)]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Start again instead of resuming.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed for everything random.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def flag_of(setting: Setting) -> Any:
    """A declared setting as the annotation that Typer makes a flag of."""
    name, kind, default, option = setting
    # A switch that is off by default has no --no- form.
    spelling = [f"--{name.replace('_', '-')}"] if default is False else []
    flag = typer.Option(
        *spelling, help=option.help, min=option.least, max=option.most, metavar=option.metavar
    )
    accepted = kind | None if default == "" else kind
    return Annotated[accepted, flag]


# For training, which searches an index in its own way.
Index = Annotated[str | None, typer.Option(help="Retrieve evidence from this index, made by fec index.")]
if TYPE_CHECKING:
    Retriever = str
    TopK = int
else:
    _, Retriever, TopK = map(flag_of, declared(RetrievalSettings))
Gold = Annotated[
    bool, typer.Option("--gold", help="Use gold evidence; with --index, look FEVER's pointers up in it.")
]

Limit = Annotated[
    int | None, typer.Option(min=1, help="Stop after this many claims.", rich_help_panel=_INPUT)
]
Labels = Annotated[
    list[str] | None,
    typer.Option("--label", help="Keep only claims with this label. Repeatable.", rich_help_panel=_INPUT),
]
ClaimColumn = Annotated[
    str | None,
    typer.Option(
        "--claim-column",
        "--text-column",
        help="The column that holds the claim or text.",
        rich_help_panel=_INPUT,
    ),
]
SourcesColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--sources-column",
        help="A column that holds evidence or sources. Repeatable.",
        rich_help_panel=_INPUT,
    ),
]
QuestionColumn = Annotated[
    str | None, typer.Option(help="The column that holds the question.", rich_help_panel=_INPUT)
]
Encoding = Annotated[
    str, typer.Option(help="The encoding of text files, such as cp1252.", rich_help_panel=_INPUT)
]

Workers = Annotated[
    str | None,
    typer.Option(
        metavar="N|MIN:MAX",
        envvar="FEC_WORKERS",
        help="Model workers. By default, as many as the cores and memory, or the GPUs, hold.",
        rich_help_panel=_RESOURCES,
    ),
]
RetrievalWorkers = Annotated[
    str | None,
    typer.Option(
        metavar="N|MIN:MAX",
        envvar="FEC_RETRIEVAL_WORKERS",
        help="Retrieval workers.",
        rich_help_panel=_RESOURCES,
    ),
]
GpusPerWorker = Annotated[
    float,
    typer.Option(
        min=0,
        envvar="FEC_GPUS_PER_WORKER",
        help="GPUs for each worker, such as 0.5.",
        rich_help_panel=_RESOURCES,
    ),
]
RetrievalGpusPerWorker = Annotated[
    float | None,
    typer.Option(
        min=0,
        envvar="FEC_RETRIEVAL_GPUS_PER_WORKER",
        help="GPUs for each retrieval worker, if not --gpus-per-worker.",
        rich_help_panel=_RESOURCES,
    ),
]
WaitLimit = Annotated[
    float | None,
    typer.Option(
        min=0,
        metavar="MINUTES",
        envvar="FEC_WAIT_LIMIT",
        help="Fail after this long with no room for a worker. By default, or with 0, there is no limit.",
        rich_help_panel=_RESOURCES,
    ),
]
Address = Annotated[
    str | None,
    typer.Option(
        envvar=["FEC_ADDRESS", "RAY_ADDRESS"],
        help="The Ray cluster to use. By default, Ray runs on this machine for the length of the command.",
        rich_help_panel=_RESOURCES,
    ),
]


def pool(workers: str | None, gpus_per_worker: float, wait_limit: float | None = None) -> Pool:
    return Pool(PoolSize.parse(workers) if workers else None, gpus_per_worker, wait_limit)


def resources(
    workers: str | None,
    gpus_per_worker: float,
    address: str | None,
    retrieval_workers: str | None = None,
    retrieval_gpus_per_worker: float | None = None,
    wait_limit: float | None = None,
) -> Resources:
    retrieval_gpus = gpus_per_worker if retrieval_gpus_per_worker is None else retrieval_gpus_per_worker
    return Resources(
        pool(workers, gpus_per_worker, wait_limit),
        pool(retrieval_workers, retrieval_gpus, wait_limit),
        address,
    )
