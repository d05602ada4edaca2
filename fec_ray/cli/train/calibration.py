"""fec train calibration."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fec_ray.cli import options
from fec_ray.core.errors import InputError
from fec_ray.core.settings import CorrectionSettings, ReadSettings

if TYPE_CHECKING:
    from fec_ray.distributed.batch.staging import ClaimSource
    from fec_ray.files.storage.location import Location
    from fec_ray.models.span_folder import SpanFolder
    from fec_ray.training.span_labels import LabelledText

# The weights that it starts from were fitted to thousands of statements, so a few must not move them far.
_PULL = 10.0


def calibration(
    data: Annotated[str, typer.Argument(metavar="DATA", help="Labelled texts that the model has not seen.")],
    out: Annotated[str, typer.Option(help="The folder or URI for the model with its new calibration.")],
    model: Annotated[str, typer.Option(help="The span verifier: spans, or a folder or URI.")] = "spans",
    second_verifier: Annotated[
        str | None, typer.Option(help="The second reader that it will be used with, as in fec check.")
    ] = None,
    limit: options.Limit = None,
    encoding: options.Encoding = ReadSettings.encoding,
    claim_column: options.ClaimColumn = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Fit risks and verdicts to labelled or reviewed texts, with no training. Give --verifier the folder."""
    from fec_ray.checking.verifiers.loading import judge_models
    from fec_ray.checking.verifiers.spans import span_folder_name
    from fec_ray.distributed.batch.staging import ClaimSource
    from fec_ray.files.storage.location import Location
    from fec_ray.files.storage.manifest import Manifest, claim_folder, fingerprint_files
    from fec_ray.models.checkpoints import model_revisions
    from fec_ray.models.span_folder import SpanFolder
    from fec_ray.training.folder import is_ours

    folder, target = SpanFolder.open(span_folder_name(model)), Location.of(out)
    if target in (Location.of(folder.checkpoint.folder), Location.of(model)):
        raise InputError(f"{out} is the model to start from; choose another --out")
    source = ClaimSource(data, ReadSettings(claim_column, encoding, documents=True), limit)
    texts = _labelled_texts(source)
    settings = CorrectionSettings(folder.checkpoint.name, second_verifier)
    wanted = Manifest(
        kind="model",
        settings={"objective": "calibration", "second_verifier": second_verifier} | source.settings,
        models=model_revisions(judge_models(settings)),
        inputs={"claims": fingerprint_files(source.files())},
    )
    with claim_folder(target, wanted, overwrite=overwrite, is_ours=is_ours) as manifest:
        if not manifest.complete:
            manifest = manifest.with_details(_calibrate(folder, settings, texts, target), complete=True)
            manifest.write(target)
    print(f"Calibrated on {manifest.details['calibration']['texts']:,} texts\nModel: {target}")


def _labelled_texts(source: "ClaimSource") -> list["LabelledText"]:
    from fec_ray.training.selection import select
    from fec_ray.training.span_labels import LabelledText, why_unscorable

    selection = select(source.rows())
    texts = []
    for claim in selection.claims:
        if reason := why_unscorable(claim):
            selection.skipped[reason] += 1
        else:
            texts.append(LabelledText.of(claim))
    if summary := selection.summary():
        print(f"Left out: {summary}")
    if len({text.faithful for text in texts}) < 2:
        raise InputError(f"calibration needs faithful and unfaithful texts, and {source.path} lacks one kind")
    return texts


def _calibrate(
    folder: "SpanFolder", settings: CorrectionSettings, texts: list["LabelledText"], out: "Location"
) -> dict[str, Any]:
    """Gives the manifest's details, which keep the curves of the model's training."""
    from fec_ray.checking.verdict import VERDICT_WEIGHTS
    from fec_ray.checking.verifiers.loading import load_judge, reader_names
    from fec_ray.checking.verifiers.spans import SpanVerifier
    from fec_ray.checking.verifiers.weights import fitted_weights
    from fec_ray.files.storage.location import Location
    from fec_ray.files.storage.manifest import read_manifest
    from fec_ray.models.span_folder import CONFIG, WEIGHTS
    from fec_ray.training.decisions import examples_of, fit_verdicts
    from fec_ray.training.span_calibration import calibration_for, score_text

    verifier = SpanVerifier.from_name(folder.checkpoint.name)
    verifier.calibration = calibration_for([score_text(verifier, text) for text in _shown("Scoring", texts)])
    judge = load_judge(settings, verifier)
    examples = [each for text in _shown("Weighing", texts) for each in examples_of(text, judge)]
    with tempfile.TemporaryDirectory(prefix="fec-model-") as scratch:
        for name in (CONFIG, WEIGHTS):
            shutil.copy(folder.checkpoint.folder / name, scratch)
        verifier.calibration.save(Path(scratch))
        start = fitted_weights(reader_names(settings))
        fit_verdicts(examples, start, _PULL).save(Path(scratch, VERDICT_WEIGHTS))
        Location.of(scratch).copy_to(out)
    trained = read_manifest(Location.of(folder.checkpoint.folder))
    return (trained.details if trained else {}) | {
        "calibration": verifier.calibration.model_dump(mode="json")
    }


def _shown(step: str, texts: list["LabelledText"]) -> Iterator["LabelledText"]:
    from fec_ray.distributed.progress import show_progress

    with show_progress(step, len(texts), 0, "texts") as advance:
        for text in texts:
            yield text
            advance(1)
