"""fec train masker."""

import logging
import re
from dataclasses import replace
from typing import Annotated, Literal

import typer

from fec_ray.cli.train.flags import ClaimFlags, train_and_summarise, training_command
from fec_ray.errors import InputError
from fec_ray.training.settings import DISTILLED_MASKER, NEUTRALITY_MASKER

logger = logging.getLogger(__name__)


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
        defaults = replace(DISTILLED_MASKER, model=_explained_verifier(flags.data))
        if flags.lora:
            logger.warning("distill leaves --model frozen, so --lora changes nothing")
        run = replace(flags, lora=False).run(defaults)
        return train_and_summarise(run, DistillationObjective(run.settings))
    run = flags.run(NEUTRALITY_MASKER, three_way=True)
    require_labels(run.claims, list(Label), "the masker learns against a classifier of all three labels")
    classifier = str(ClassifierMaker.folder(run))
    return train_and_summarise(run, NeutralityObjective(run.settings, classifier), ClassifierMaker())


def _explained_verifier(data: str) -> str:
    """The verifier that the runs in `data` name, if they name one. Runs of other maskers are refused."""
    from fec_ray.formats.claims import claim_files
    from fec_ray.formats.manifest import read_manifest
    from fec_ray.formats.runs import RunPaths
    from fec_ray.formats.storage import Location

    outputs = {re.sub(r"/part-\d+\.parquet$", "", str(file)) for file in claim_files(data)}
    verifiers = set()
    for output in sorted(outputs):
        manifest = read_manifest(RunPaths(Location.of(output)).folder)
        settings = manifest.settings if manifest else {}
        # Others give weights too, and a model of those would be passed off as one of LIME.
        if (name := settings.get("masker")) not in (None, "lime", "lime-stock"):
            raise InputError(f"distill learns LIME's masks, and {output} was made with --masker {name}")
        verifiers |= {settings["verifier"]} if name else set()
    return verifiers.pop() if len(verifiers) == 1 else DISTILLED_MASKER.model
