"""fec train verifier."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fec_ray.cli.signatures import with_flag_groups
from fec_ray.cli.train.flags import ClaimFlags, train_and_summarise
from fec_ray.core.errors import InputError
from fec_ray.training.settings import ONE_WAY_VERIFIER, SPAN_VERIFIER, VERIFIER

if TYPE_CHECKING:
    from fec_ray.distributed.train.runs import TrainingRun


@with_flag_groups
def verifier(
    flags: ClaimFlags,
    objective: Annotated[
        Literal["labels", "spans", "one-way"],
        typer.Option(
            help="Give a claim one of three labels, mark the wrong words of a generated text, "
            "or read the evidence once for all of LIME's probes."
        ),
    ] = "labels",
    layers: Annotated[
        int | None, typer.Option(min=1, help="For spans: how many of the top layers learn. By default, half.")
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(help="For one-way: a classifier to learn from, beside the labels.")
    ] = None,
) -> None:
    """Train a model that weighs text against evidence. Give the folder to --verifier.

    With --index, evidence is retrieved for NOT ENOUGH INFO claims that have none; the others keep their own.
    --model spans, spans-large or one-way goes on from that shipped verifier.
    """
    if layers and objective != "spans":
        raise InputError("--layers goes with --objective spans")
    if teacher and objective != "one-way":
        raise InputError("--teacher goes with --objective one-way")
    if objective == "one-way":
        return _train_one_way(flags, teacher)
    if objective == "spans":
        from fec_ray.training.spans import SpanObjective

        run = _span_run(flags)
        return train_and_summarise(run, SpanObjective(run.settings, layers))
    from fec_ray.training.verifier import VerifierObjective

    run = flags.run(VERIFIER, three_way=True)
    return train_and_summarise(run, VerifierObjective(run.settings))


def _train_one_way(flags: ClaimFlags, teacher: str | None) -> None:
    from fec_ray.distributed.train.preparation import NarrowedStartMaker
    from fec_ray.models.checkpoints import find_checkpoint, portable_name
    from fec_ray.models.one_way.folder import ROLE, folder_name
    from fec_ray.training.one_way import OneWayObjective

    run = replace(flags, model=flags.model and folder_name(flags.model), lora=False).run(ONE_WAY_VERIFIER)
    run = replace(run, settings=replace(run.settings, lora=True))
    goes_on = find_checkpoint(run.settings.model).role == ROLE
    start = run.settings.model if goes_on else str(NarrowedStartMaker.folder(run))
    objective = OneWayObjective(run.settings, start, teacher and portable_name(teacher))
    train_and_summarise(run, objective, None if goes_on else NarrowedStartMaker(objective))


def _span_run(flags: ClaimFlags) -> "TrainingRun":
    from fec_ray.checking.verifiers.spans import span_folder_name

    # It is always an adapter, so --lora must not change its learning rate.
    flags = replace(flags, model=flags.model and span_folder_name(flags.model), lora=False)
    run = flags.document_run(SPAN_VERIFIER, "spans")
    return replace(run, settings=replace(run.settings, lora=True))
