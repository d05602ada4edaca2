"""fec evaluate."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer

from fec_ray.cli.comparing import ComparingFlags, compare, in_sets
from fec_ray.cli.flags import SearchFlags
from fec_ray.cli.options import Json, Seed
from fec_ray.cli.signatures import with_flag_groups
from fec_ray.core.errors import InputError

_ONLY_WHAT_WAS_SHOWN = (
    "These figures cover only what the reviewer was shown. For thresholds that rest on every statement, "
    "give this file to fec correct, and evaluate its output."
)


@with_flag_groups
def evaluate(
    out: Annotated[
        str,
        typer.Argument(
            metavar="OUT",
            help="A run's folder, a .jsonl file of results or of decisions, or rows for --reader.",
        ),
    ],
    as_json: Json = False,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="Also ask this NLI model whether the evidence supports each correction."
        ),
    ] = None,
    seed: Seed = 0,
    sets: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME",
            help="Score only the rows with this in their column set. * matches any text.",
        ),
    ] = None,
    *,
    comparing: ComparingFlags,
    search: SearchFlags,
) -> None:
    """Score a run: retrieval, masks, accuracy, faithfulness or corrections, whichever its rows allow."""
    from fec_ray.evaluation.metrics.evaluation import evaluate_rows
    from fec_ray.evaluation.report.tables import evaluation_tables
    from fec_ray.evaluation.report.terminal import print_tables

    if comparing.readers:
        if judge:
            raise InputError("--judge scores corrections, and --reader makes none")
        return compare(out, comparing, search, sets or [], seed, as_json)
    if (comparing, search) != (ComparingFlags(), SearchFlags()):
        raise InputError("the flags for an LLM, an index, --flag-at and --limit go with --reader")
    if judge:
        _refuse_own_verifier(out, judge)
    evaluation = evaluate_rows(_chosen_rows(out, sets or []), seed)
    if not evaluation["rows"]:
        raise InputError(f"{out} has no rows")
    if evaluation.keys() == {"rows"}:
        raise InputError(
            f"{out} has nothing to score: rows need a correction, a prediction, words and a mask, "
            "retrieved evidence beside gold_evidence, sentences and a risk beside labels, or decisions"
        )
    if judge:
        if "corrections" not in evaluation:
            raise InputError(f"--judge scores corrections, and {out} has none")
        evaluation["judge"] = _judgement(_chosen_rows(out, sets or []), judge, seed)
    if as_json:
        typer.echo(json.dumps(evaluation, indent=2))
    else:
        print_tables(evaluation_tables(evaluation))
        if "decisions" in evaluation:
            typer.echo(_ONLY_WHAT_WAS_SHOWN)
    return None


def _chosen_rows(out: str, sets: list[str]) -> Iterator[dict[str, Any]]:
    from fec_ray.evaluation.metrics.document_labels import set_of
    from fec_ray.files.formats.outputs import read_rows

    return in_sets(read_rows(out), set_of, sets, out)


def _refuse_own_verifier(out: str, judge: str) -> None:
    from fec_ray.files.formats.outputs import run_manifest
    from fec_ray.files.storage.location import Location

    manifest = run_manifest(out)
    # Its models include the second reader, and each adapter's base.
    used = [manifest.settings.get("verifier"), *manifest.models] if manifest else []
    # Hub names ignore case, and a folder has many spellings.
    if Location.of(judge).uri.lower() in {Location.of(name).uri.lower() for name in used if name}:
        raise InputError(
            f"{judge} took part in this run, so it would be marking its own work; "
            "choose another --judge, such as facebook/bart-large-mnli"
        )


def _judgement(rows: Iterable[dict[str, Any]], judge: str, seed: int) -> dict[str, Any]:
    from fec_ray.checking.verifiers.classifier import ClassifierVerifier
    from fec_ray.evaluation.metrics.judge import judge_support

    verifier = ClassifierVerifier(judge, exact=True)
    return {"model": judge} | judge_support(rows, verifier.verify, seed)
