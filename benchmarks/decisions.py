"""Fits the shipped calibration and weights in turn, and scores each group with the others' weights.

    python benchmarks/decisions.py [calibration] [verdicts] [classifier] [fixes] [--workers N]

`classifier` is the verdicts' weights for a second reader that is no span model.
It reads the rows of decision_rows.py, from $FEC_DOCUMENTS and $FEC_DATA. The texts that results are
reported on play no part. It also prints what is lost without each sign, and counts the vetoes.
"""

import argparse
import multiprocessing
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

import numpy as np
from decision_rows import Row, calibrating_texts, fitting_rows
from grounded import place
from sklearn.metrics import log_loss, roc_auc_score

from fec_ray.checking.judge import Judge
from fec_ray.checking.logistic import Logistic
from fec_ray.checking.policy import Policy
from fec_ray.checking.verdict import CLASSIFIER_WEIGHTS, SHIPPED_WEIGHTS, Stage, VerdictWeights
from fec_ray.checking.verifiers.loading import load_judge
from fec_ray.checking.verifiers.spans import SpanVerifier, span_folder_name
from fec_ray.core.cases import Fix
from fec_ray.core.settings import LARGE_NLI_VERIFIER, SPAN_VERIFIER_NAME, CorrectionSettings
from fec_ray.fixing import candidates
from fec_ray.fixing.correctors import load_correctors
from fec_ray.fixing.fault import Fault
from fec_ray.fixing.fluency import FluencyJudge
from fec_ray.fixing.search import FixSearch
from fec_ray.fixing.trust import SHIPPED_TRUST, FixJudge, Try
from fec_ray.fixing.vetoes import veto
from fec_ray.training.decisions import Example, Signs, examples_of, fit_logistic, fit_verdicts
from fec_ray.training.span_calibration import fit_calibration

FOLDS, PULL, SETTLED_BELOW = 5, 1.0, 0.1
# The signs that raise each probability, and those that lower it.
WRONG = (
    "first_wrong amount_missing amount_disputed amount_outranked code_missing code_disputed code_outranked "
    "name_missing name_disputed name_outranked other_unit only_asked new_words",
    "amount_held code_held name_held best_overlap",
)
CONTRADICTED = (
    "first_contradicted first_wrong amount_disputed amount_outranked code_disputed code_outranked "
    "name_disputed name_outranked other_unit best_overlap",
    "amount_held code_held name_held new_words",
)
SECOND = " second_wrong second_contradicted"
TRUST = (
    "wrong contradicted quote_contradicts fix_supported on_the_finding mends_a_value flips "
    "swaps_a_value swaps_an_exact_value",
    "old_words_supported fluency_lost replaces_a_held_value leaves_a_doubted_value words_removed words_added "
    "several_edits only_denies only_deletes only_adds only_small_words drops_a_value loses_the_subject "
    "changes_a_measure new_words_not_in_sources ends_mid_phrase share_lost second_reader_passes_it",
)
# How much a statement of each family counts. Real documents are what the product is for.
FAMILIES = {"documents": 1.0, "claims": 0.4}
OTHER_FAMILY = 0.5
# Damage is the worst that a fix can do. A fix whose truth is not known says little.
OUTCOMES = {"right": 1.0, "other": 0.4, "damage": 2.0}
# A fix that differs from the reference counts as this much right: the shares that a model found true in 40
# such fixes of claims, and in 40 of documents.
OTHER_IS_RIGHT, OTHER_CLAIM_IS_RIGHT = 0.3, 0.65
# By whether it is wrong: a true statement is fixed on less doubt, so that the fit sees damage.
FIXED_FROM = {True: 0.45, False: 0.2}
# Fixing is slow, so only this share of the rows is fixed.
FIXED_SHARE = 0.46
# For each file of verdict weights: the second reader, and the share of the rows that it reads.
VERDICTS = {
    "verdicts": (SHIPPED_WEIGHTS, None, 1.0),
    "classifier": (CLASSIFIER_WEIGHTS, LARGE_NLI_VERIFIER, 0.5),
}

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Tried:
    statement: tuple[int, int]
    family: str
    group: str
    outcome: str
    signs: Signs
    texts: tuple[str, str]

    @property
    def rightness(self) -> float:
        if self.outcome == "other":
            return OTHER_CLAIM_IS_RIGHT if self.family == "claims" else OTHER_IS_RIGHT
        return float(self.outcome == "right")


def start(raising: str, lowering: str) -> Logistic:
    """A sign that the rows seldom show keeps much of this weight."""
    weights = dict.fromkeys(raising.split(), 1.0) | dict.fromkeys(lowering.split(), -1.0)
    return Logistic(bias=0, weights=weights)


def without(model: Logistic, sign: str) -> Logistic:
    return Logistic(bias=model.bias, weights={k: v for k, v in model.weights.items() if k != sign})


def fold(group: str) -> int:
    return int(place(group, "fold") * FOLDS)


def over_rows(work: Callable[[int], _Result], workers: int, share: float = 1.0) -> list[_Result]:
    numbers = [at for at in range(len(fitting_rows())) if place(at, "share") < share]
    if workers == 1:
        return list(map(work, numbers))
    with multiprocessing.get_context("fork").Pool(workers) as pool:
        return pool.map(work, numbers, chunksize=4)


@cache
def judge(second: str | None = None) -> Judge:
    return load_judge(CorrectionSettings(second_verifier=second))


def statement_examples(second: str | None, number: int) -> list[tuple[str, str, Example]]:
    row = fitting_rows()[number]
    weight = FAMILIES.get(row.family, OTHER_FAMILY)
    pairs = zip(chain.from_iterable(row.labels.runs()), examples_of(row.labels, judge(second)), strict=True)
    return [
        (row.family, row.labels.group, replace(example, weight=weight))
        for statement, example in pairs
        if not row.is_talk(statement)
    ]


def verdicts_left_out(found: Sequence[tuple[str, str, Example]], prior: VerdictWeights, *, both: bool) -> Any:
    """For each statement: its risk, that it is contradicted, and whether the second reader was asked."""
    results = np.zeros((len(found), 3))
    for turn in range(FOLDS):
        weights = fit_verdicts([each for _, group, each in found if fold(group) != turn], prior, PULL)
        for at, (_, group, example) in enumerate(found):
            if fold(group) == turn:
                (signs,) = example.signs
                is_asked = both and weights.one_reader.wrong.probability(signs) >= weights.settled_below
                stage = weights.two_readers if is_asked else weights.one_reader
                results[at] = *stage.probabilities(signs), is_asked
    return results


def fit_verdict_weights(found: Sequence[tuple[str, str, Example]]) -> VerdictWeights:
    def prior(left_out: str = "") -> VerdictWeights:
        one, two = (
            Stage(
                wrong=without(start(WRONG[0] + more, WRONG[1]), left_out),
                contradicted=without(start(CONTRADICTED[0] + more, CONTRADICTED[1]), left_out),
            )
            for more in ("", SECOND)
        )
        return VerdictWeights(one_reader=one, two_readers=two, settled_below=SETTLED_BELOW)

    families = np.array([family for family, _, _ in found])
    wrong = np.array([each.is_wrong for _, _, each in found])
    against = np.array([bool(each.is_contradicted) for _, _, each in found])
    print("Statements, AUROC, false alarms, caught, contradicted (true, wrong, other), read twice")
    for both in (False, True):
        risk, contradicted, asked = verdicts_left_out(found, prior(), both=both).T
        for family in dict.fromkeys(families):
            own = families == family
            auroc = roc_auc_score(wrong[own], risk[own]) if (own & ~wrong).any() else np.nan
            sides = [(risk, ~wrong), (risk, wrong), (contradicted, ~wrong), (contradicted, against)]
            sides += [(contradicted, wrong & ~against), (asked, own)]
            shares = (f"{(odds[own & side] >= 0.5).sum()}/{(own & side).sum()}" for odds, side in sides)
            print(f"{family}, {1 + both}: {own.sum()}, {auroc:.3f}, {', '.join(shares)}")
    print("Log loss of the risk and of `contradicted`, without each sign")
    for sign in ["", *prior().two_readers.wrong.weights, "first_contradicted"]:
        risk, contradicted, _ = verdicts_left_out(found, prior(sign), both=True).T
        print(f"  {sign or 'with all'}: {log_loss(wrong, risk):.4f}, {log_loss(against, contradicted):.4f}")
    return fit_verdicts([each for _, _, each in found], prior(), PULL)


class WatchedJudge(FixJudge):
    """It stops the search as the product's would, but by the labels: at the first right fix."""

    row: Row
    seen: list[tuple[Fault, Fix, str]]

    def weigh(self, tries: Sequence[Try]) -> list[Fix | None]:
        fixes = super().weigh(tries)
        for at, ((fault, _), fix) in enumerate(zip(tries, fixes, strict=True)):
            if fix and fault.statement:
                outcome = self.row.outcome(fault.statement, fix.edits)
                self.seen.append((fault, fix, outcome))
                fixes[at] = replace(fix, confidence=float(outcome == "right"))
        return fixes


@cache
def fix_search() -> tuple[WatchedJudge, FixSearch]:
    watched = WatchedJudge(judge(), FluencyJudge(), start(*TRUST))
    return watched, FixSearch(watched, load_correctors(CorrectionSettings()), 1.0, swaps_values=True)


def tried_fixes(number: int) -> tuple[list[Tried], Counter[str | None]]:
    row, (watched, search), vetoes = fitting_rows()[number], fix_search(), Counter[str | None]()
    runs = row.labels.runs()
    cases = row.labels.cases(runs, judge().window_words)
    judged = zip(*map(chain.from_iterable, (runs, cases, judge().verify(cases))), strict=True)
    faults = [
        Fault(case, Policy(0).suspects(each), each, statement=statement, is_whole_text=row.labels.is_claim)
        for statement, case, each in judged
        if each.contradicted >= FIXED_FROM[row.labels.has_error([statement])] and not each.conflicting
    ]

    def counted(*arguments: Any) -> str | None:
        vetoes[reason := veto(*arguments)] += 1
        return reason

    watched.row, watched.seen = row, []
    with mock.patch.object(candidates, "veto", counted):
        search.fix(faults)
    return [
        Tried(
            (number, fault.statement.start if fault.statement else 0),
            row.family,
            row.labels.group,
            outcome,
            fix.signs,
            (fault.text, fault.case.edited(fix.edits).text),
        )
        for fault, fix, outcome in watched.seen
    ], vetoes


def fit_trust(tried: Sequence[Tried]) -> Logistic:
    def fitted(some: Sequence[Tried], prior: Logistic) -> Logistic:
        return fit_logistic(
            [([each.signs], each.rightness, OUTCOMES[each.outcome]) for each in some],
            prior,
            PULL,
        )

    def left_out(prior: Logistic) -> list[float]:
        models = [
            fitted([each for each in tried if fold(each.group) != turn], prior) for turn in range(FOLDS)
        ]
        return [models[fold(each.group)].probability(each.signs) for each in tried]

    trust = left_out(start(*TRUST))
    print(f"{len(tried)} fixes: {dict(Counter(each.outcome for each in tried))}. The first to be applied:")
    for least in (0.5, 0.6, 0.7, 0.8, 0.9):
        applied = {
            each.statement: each
            for each, odds in reversed(list(zip(tried, trust, strict=True)))
            if odds >= least and each.signs["contradicted"] >= 0
        }
        for family in dict.fromkeys(each.family for each in tried):
            print(
                f"  {least}, {family}:",
                dict(Counter(e.outcome for e in applied.values() if e.family == family)),
            )
    print("Log loss without each sign")
    right, weights = [each.outcome == "right" for each in tried], [OUTCOMES[each.outcome] for each in tried]
    for sign in ["", *start(*TRUST).weights]:
        loss = log_loss(right, left_out(without(start(*TRUST), sign)), sample_weight=weights)
        print(f"  {sign or 'with all'}: {loss:.4f}")
    return fitted(tried, start(*TRUST))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("decisions", nargs="*", default=["calibration", "verdicts", "classifier", "fixes"])
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    if "calibration" in options.decisions:
        calibration = fit_calibration(SpanVerifier.from_name(SPAN_VERIFIER_NAME), calibrating_texts())
        calibration.save(Path(span_folder_name(SPAN_VERIFIER_NAME)))
    for name, (file, second, share) in VERDICTS.items():
        if name in options.decisions:
            found = over_rows(partial(statement_examples, second), options.workers, share)
            fit_verdict_weights(list(chain.from_iterable(found))).save(file)
            judge.cache_clear()
    if "fixes" in options.decisions:
        tried, vetoes = zip(*over_rows(tried_fixes, options.workers, FIXED_SHARE), strict=True)
        print("Vetoes of candidates:", dict(sum(vetoes, Counter())))
        SHIPPED_TRUST.write_text(fit_trust(list(chain.from_iterable(tried))).model_dump_json(indent=2) + "\n")


if __name__ == "__main__":
    main()
