"""fec train masker."""

from typing import Annotated, Literal

import typer

from fec_ray.cli.train.flags import ClaimFlags, train_and_summarise, training_command
from fec_ray.errors import InputError
from fec_ray.training.settings import DISTILLED_MASKER, NEUTRALITY_MASKER


@training_command
def masker(
    flags: ClaimFlags,
    objective: Annotated[
        Literal["distill", "neutrality"],
        typer.Option(help="Approximate the LIME masks of a fec mask run, or learn to make claims neutral."),
    ] = "distill",
) -> None:
    """Train a masker that needs one pass a claim. Give the folder to --masker."""
    from fec_ray.distributed.train.preparation import ClassifierMaker, require_labels
    from fec_ray.records import Label
    from fec_ray.training.distillation import DistillationObjective
    from fec_ray.training.neutrality import NeutralityObjective

    if objective == "distill":
        if flags.index:
            raise InputError("distill learns from the evidence that LIME read, so it takes no --index")
        _refuse_other_maskers(flags.data)
        run = flags.run(DISTILLED_MASKER)
        return train_and_summarise(run, DistillationObjective(run.settings))
    run = flags.run(NEUTRALITY_MASKER, three_way=True)
    require_labels(run.claims, list(Label), "the masker learns against a classifier of all three labels")
    classifier = str(ClassifierMaker.folder(run))
    return train_and_summarise(run, NeutralityObjective(run.settings, classifier), ClassifierMaker())


def _refuse_other_maskers(data: str) -> None:
    """Others give weights too, and a model of those would be passed off as one of LIME."""
    from fec_ray.formats.manifest import read_manifest
    from fec_ray.formats.runs import RunPaths
    from fec_ray.formats.storage import Location

    manifest = read_manifest(RunPaths(Location.of(data)).folder)
    if manifest and (name := manifest.settings.get("masker")) not in (None, "lime", "lime-stock"):
        raise InputError(f"distill learns LIME's masks, and {data} was made with --masker {name}")
