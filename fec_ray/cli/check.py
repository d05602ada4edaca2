"""fec check."""

from typing import Annotated, Literal

import typer

from fec_ray.cli import options
from fec_ray.cli.batch import retrieval_settings, run_and_summarise
from fec_ray.errors import InputError
from fec_ray.settings import GATE_VERIFIER, ClozeSettings, ReadSettings, RetrievalSettings

_CLOZE = "Cloze"


def check(
    claims: options.Claims,
    out: options.Out,
    method: Annotated[
        Literal["verifier", "cloze"],
        typer.Option(help="Ask a classifier, or hide entities and ask for them."),
    ] = "verifier",
    verifier: options.Verifier = GATE_VERIFIER,
    language_model: Annotated[
        str, typer.Option(help="The model like BERT that answers.", rich_help_panel=_CLOZE)
    ] = ClozeSettings.language_model,
    tagger: Annotated[
        str, typer.Option(help="The model that finds names.", rich_help_panel=_CLOZE)
    ] = ClozeSettings.tagger,
    threshold: Annotated[
        float, typer.Option(help="The share of right answers that means SUPPORTS.", rich_help_panel=_CLOZE)
    ] = ClozeSettings.threshold,
    with_evidence: Annotated[
        bool, typer.Option("--with-evidence", help="Let the model read the evidence.", rich_help_panel=_CLOZE)
    ] = False,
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
    """Label each claim SUPPORTS, REFUTES or NOT ENOUGH INFO; or, by cloze, SUPPORTS or MANUAL_REVIEW."""
    from fec_ray.distributed.batch.stages import check_stage, cloze_stage
    from fec_ray.distributed.batch.staging import ClaimSource
    from fec_ray.models.checkpoints import portable_name

    source = ClaimSource(claims, ReadSettings(claim_column, encoding, gold), limit, tuple(labels or ()))
    resources = options.resources(
        workers, gpus_per_worker, address, retrieval_workers, retrieval_gpus_per_worker
    )
    cloze = ClozeSettings(portable_name(language_model), portable_name(tagger), threshold, with_evidence)
    if method == "cloze":
        if index and not with_evidence:
            raise InputError("the cloze checker reads evidence from --index only with --with-evidence")
        if verifier != GATE_VERIFIER:
            raise InputError("--verifier goes with --method verifier")
        stage = cloze_stage(cloze, resources.workers)
    elif cloze == ClozeSettings():
        stage = check_stage(portable_name(verifier), resources.workers)
    else:
        raise InputError("--language-model, --tagger, --threshold and --with-evidence go with --method cloze")
    retrieval = retrieval_settings(index, retriever, top_k, gold)
    run_and_summarise("check", source, retrieval, [stage], out, resources, overwrite)
