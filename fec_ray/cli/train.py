"""fec train."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from fec_ray.cli import options
from fec_ray.errors import InputError
from fec_ray.formats.storage import Location
from fec_ray.settings import MASKING_VERIFIER, ReadSettings, RetrievalSettings
from fec_ray.training.settings import CORRECTOR, PAPER_CORRECTOR, VERIFIER

if TYPE_CHECKING:
    from fec_ray.formats.manifest import Manifest

train = typer.Typer(help="Train a model with Ray Train.", no_args_is_help=True)


class ObjectiveName(StrEnum):
    RECONSTRUCT = "reconstruct"
    SUPERVISED = "supervised"
    INJECT = "inject"


class Preset(StrEnum):
    PAPER = "paper"


_LEARNING = "Learning"

Data = Annotated[
    str, typer.Argument(metavar="DATA", help="A file, folder, glob or URI of claims with evidence.")
]
Folder = Annotated[str, typer.Option("--out", help="The folder or URI for the model.")]
Model = Annotated[str | None, typer.Option(help="The model to start from: a Hub name or folder.")]
Validation = Annotated[
    str | None,
    typer.Option(help="Claims that choose the best checkpoint. By default, some pages of DATA are held out."),
]
Epochs = Annotated[int | None, typer.Option(min=1, help="Passes over the claims.", rich_help_panel=_LEARNING)]
LearningRate = Annotated[
    float | None, typer.Option(help="The peak learning rate.", rich_help_panel=_LEARNING)
]
BatchSize = Annotated[
    int | None, typer.Option(min=1, help="Claims a step, over all workers.", rich_help_panel=_LEARNING)
]
Lora = Annotated[
    bool,
    typer.Option("--lora", help="Learn low-rank matrices beside frozen weights.", rich_help_panel=_LEARNING),
]
Dropout = Annotated[
    bool | None,
    typer.Option("--dropout/--no-dropout", help="Use the model's dropout.", rich_help_panel=_LEARNING),
]


@train.command()
def corrector(
    data: Data,
    out: Folder,
    objective: Annotated[
        ObjectiveName,
        typer.Option(
            help="Rebuild masked claims, learn from reference fixes, or learn to undo made-up errors."
        ),
    ] = ObjectiveName.RECONSTRUCT,
    model: Model = None,
    preset: Annotated[Preset | None, typer.Option(help="Start from the paper's settings.")] = None,
    keep_true: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="For supervised: the share to use of the claims that need no fix."),
    ] = None,
    verifier: Annotated[
        str | None, typer.Option(help="For inject: the classifier that confirms each made-up error.")
    ] = None,
    validation: Validation = None,
    index: options.Index = None,
    retriever: options.Retriever = RetrievalSettings.retriever,
    top_k: options.TopK = RetrievalSettings.top_k,
    gold: options.Gold = False,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
    epochs: Epochs = None,
    learning_rate: LearningRate = None,
    batch_size: BatchSize = None,
    lora: Lora = False,
    dropout: Dropout = None,
    limit: options.Limit = None,
    labels: options.Labels = None,
    claim_column: options.ClaimColumn = None,
    encoding: options.Encoding = ReadSettings.encoding,
    workers: options.Workers = None,
    gpus_per_worker: options.GpusPerWorker = 0,
    address: options.Address = None,
) -> None:
    """Train a T5 that rewrites claims. Give the folder to fec correct --corrector."""
    if keep_true is not None and objective is not ObjectiveName.SUPERVISED:
        raise InputError("--keep-true goes with --objective supervised")
    if verifier and objective is not ObjectiveName.INJECT:
        raise InputError("--verifier goes with --objective inject")
    from fec_ray.distributed.batch.stages import retrieval_stage
    from fec_ray.distributed.batch.staging import ClaimSource
    from fec_ray.distributed.train.preparation import PairMaker, require_both_labels
    from fec_ray.distributed.train.runs import TrainingRun, train_model
    from fec_ray.models.checkpoints import portable_name
    from fec_ray.training.corrector import SupervisedObjective
    from fec_ray.training.reconstruction import ReconstructionObjective

    settings = (PAPER_CORRECTOR if preset else CORRECTOR).changed(
        model=model and portable_name(model),
        epochs=epochs,
        learning_rate=learning_rate,
        batch_size=batch_size,
        lora=lora,
        dropout=dropout,
        seed=seed,
    )
    read, resources = (
        ReadSettings(claim_column, encoding, gold),
        options.resources(workers, gpus_per_worker, address),
    )
    run = TrainingRun(
        ClaimSource(data, read, limit, tuple(labels or ())),
        Location.of(out),
        settings,
        ClaimSource(validation, read) if validation else None,
        retrieval_stage(RetrievalSettings(index, retriever, top_k, gold), resources.workers)
        if index
        else None,
        resources,
        overwrite,
    )
    if objective is ObjectiveName.RECONSTRUCT:
        manifest = train_model(run, ReconstructionObjective(settings, any_label=bool(preset or labels)))
    elif objective is ObjectiveName.SUPERVISED:
        manifest = train_model(run, SupervisedObjective(settings, 1.0 if keep_true is None else keep_true))
    else:
        require_both_labels(run.claims)
        maker = PairMaker(portable_name(verifier or MASKING_VERIFIER))
        manifest = train_model(run, SupervisedObjective(settings), maker)
    _summarise(manifest, run.out)


@train.command()
def verifier(
    data: Data,
    out: Folder,
    model: Model = None,
    validation: Validation = None,
    index: options.Index = None,
    retriever: options.Retriever = RetrievalSettings.retriever,
    top_k: options.TopK = RetrievalSettings.top_k,
    gold: options.Gold = False,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
    epochs: Epochs = None,
    learning_rate: LearningRate = None,
    batch_size: BatchSize = None,
    lora: Lora = False,
    dropout: Dropout = None,
    limit: options.Limit = None,
    labels: options.Labels = None,
    claim_column: options.ClaimColumn = None,
    encoding: options.Encoding = ReadSettings.encoding,
    workers: options.Workers = None,
    gpus_per_worker: options.GpusPerWorker = 0,
    address: options.Address = None,
) -> None:
    """Train a three-way classifier of claims against evidence. Give the folder to --verifier.

    With --index, evidence is retrieved for NOT ENOUGH INFO claims that have none; the others keep their own.
    """
    from fec_ray.distributed.batch.staging import ClaimSource
    from fec_ray.distributed.train.preparation import verifier_evidence_stage
    from fec_ray.distributed.train.runs import TrainingRun, train_model
    from fec_ray.models.checkpoints import portable_name
    from fec_ray.training.verifier import VerifierObjective, require_neutral_evidence

    settings = VERIFIER.changed(
        model=model and portable_name(model),
        epochs=epochs,
        learning_rate=learning_rate,
        batch_size=batch_size,
        lora=lora,
        dropout=dropout,
        seed=seed,
    )
    read, resources = (
        ReadSettings(claim_column, encoding, gold),
        options.resources(workers, gpus_per_worker, address),
    )
    run = TrainingRun(
        ClaimSource(data, read, limit, tuple(labels or ())),
        Location.of(out),
        settings,
        ClaimSource(validation, read) if validation else None,
        verifier_evidence_stage(RetrievalSettings(index, retriever, top_k, gold), resources.workers)
        if index
        else None,
        resources,
        overwrite,
    )
    if not index:
        require_neutral_evidence(run.claims.rows())
    _summarise(train_model(run, VerifierObjective(settings)), run.out)


def _summarise(manifest: "Manifest", out: Location) -> None:
    details, best = manifest.details, manifest.details["best"]
    counts = {
        "learned from": details["training_claims"],
        "held out": details["held_out"],
        "rejected": details["rejects"],
        "filtered": sum(details["skipped"].values()),
    }
    print(f"{sum(counts.values()):,} rows in = " + " + ".join(f"{n:,} {what}" for what, n in counts.items()))
    print(f"Kept step {best['step']:,}, with validation {best['metric']} {best['value']:.1f}")
    print(f"Model: {out}")
