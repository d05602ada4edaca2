import json

import numpy as np
import pytest
from helpers.commands import fec
from helpers.outputs import EVIDENCE, correction_rows, corrections, write_lines, write_run
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU

from fec_ray.core.errors import InputError
from fec_ray.core.records import (
    Claim,
    Correction,
    DocumentCorrection,
    LabelOdds,
    MaskedClaim,
    Passage,
    Status,
    Verdict,
)
from fec_ray.core.settings import MASKING_VERIFIER
from fec_ray.evaluation.metrics.evaluation import evaluate_rows
from fec_ray.evaluation.metrics.judge import judge_support
from fec_ray.evaluation.metrics.overlap import overlap_scores
from fec_ray.evaluation.metrics.tally import Tally, share
from fec_ray.files.formats import rows as make

sentences = st.lists(st.sampled_from(["a", "B", "c", "d2", ",", "."]), max_size=8).map(" ".join)


def evaluate(*arguments):
    return json.loads(fec("evaluate", *arguments, "--json").stdout)


def values(scores):
    return {name: score["value"] for name, score in scores.items()}


def test_corrections_are_scored_by_label_beside_copying(tmp_path):
    found = evaluate(write_run(tmp_path, correction_rows()))
    assert found.keys() == {"rows", "corrections"}
    scores = found["corrections"]
    assert (scores["true_claims_kept"]["value"], scores["abstained"]["value"]) == (50, 25)
    assert values(scores["all"]["statuses"]) == {"corrected": 50, "needs_review": 25, "supported": 25}
    false = scores["by_label"]["REFUTES"]
    # Copying keeps 6 of 7, 5 of 7, 3 of 6 and 2 of 5 distinct n-grams rightly; the right fix scores 100.
    copy = 100 * (12 / 13 + 10 / 12 + 6 / 9 + 4 / 7) / 4 / 3
    assert false["copy"]["sari"]["value"] == pytest.approx(copy, abs=0.01)
    assert false["copy"]["sari_lenient"]["value"] == pytest.approx(copy + 100 / 3, abs=0.01)
    assert false["system"]["sari"]["value"] == pytest.approx((copy + 100) / 2, abs=0.01)
    assert false["system"]["exact"] == {"value": 50, "low": 0, "high": 100}


def test_four_fields_are_enough_and_labels_print_as_text(tmp_path):
    rows = [{"claim": "A b.", "correction": "a c .", "reference": "A c.", "label": "[/bold]\x1b[2J"}]
    out = write_lines(tmp_path / "theirs.jsonl", rows)
    assert evaluate(out)["corrections"]["all"]["system"]["exact"]["value"] == 100
    printed = fec("evaluate", out).stdout
    assert "[/bold]" in printed and "ROUGE-2" in printed and "\x1b[2J" not in printed


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no rows"),
        ([{"claim": "A."}], "nothing to score"),
        ([{"claim": "A.", "correction": "B."}, {"id": "x", "claim": "A."}], "'x' has no correction"),
        ([{"claim": "A.", "prediction": f"A {n}."} for n in range(60)], "goes in the field correction"),
    ],
)
def test_what_cannot_be_scored_is_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        fec("evaluate", write_lines(tmp_path / "theirs.jsonl", rows))


@given(sentences, sentences)
def test_rouge_and_bleu_are_the_libraries_own(correction, reference):
    scores = overlap_scores("", correction, reference)
    for name, rouge in RougeScorer(["rouge1", "rouge2"]).score(reference, correction).items():
        assert (scores[name], scores[f"{name}_recall"]) == (100 * rouge.fmeasure, 100 * rouge.recall)
    for order in (1, 2):
        bleu = BLEU(lowercase=True, tokenize="none", smooth_method="none", max_ngram_order=order)
        assert scores[f"bleu{order}"] == pytest.approx(bleu.corpus_score([correction], [[reference]]).score)


def test_rouge_reads_other_scripts():
    assert overlap_scores("Это кот.", "Это пёс.", "Это пёс.")["rouge2"] == 100


def test_intervals_match_the_normal_one_and_ignore_row_order():
    sample = np.random.default_rng(0).normal(50, 10, 400)

    def score(numbers, seed):
        tally = Tally()
        for number in numbers:
            tally.add({"x": number})
        return tally.scores(seed)["x"]

    found = score(sample, 0)
    assert found["high"] - found["low"] == pytest.approx(2 * 1.96 * sample.std() / 20, rel=0.1)
    assert found == score(sample[::-1], 0) != score(sample, 1)
    assert share(200, 400, 0) == pytest.approx({"value": 50, "low": 45.1, "high": 54.9}, abs=0.5)


def test_recall_matches_by_id_or_text_and_skips_what_it_cannot_know():
    pointer, other = Passage("", passage_id="Danube#1"), Passage("It is 100 m.", passage_id="Nile#1")
    chunk = Passage("It rises in Germany. It is long.", passage_id="Danube#0-1.0")
    claims = [
        Claim("first", (chunk, other), gold_evidence=(pointer,)),
        Claim("second", (other, chunk), gold_evidence=(Passage("it rises in GERMANY"),)),
        Claim("part of a word", (other, chunk), gold_evidence=(Passage("It is 10"),)),
        Claim("nothing found", (), gold_evidence=(pointer,)),
        Claim("no gold", (other,)),
        Claim("an id against a text", (Passage("It is long."),), gold_evidence=(pointer,)),
    ]
    found = evaluate_rows(map(make.claim_row, claims))["retrieval"]
    assert (found["claims"], values(found["recall"])) == (4, {"1": 25, "2": 50})


def test_mask_statistics():
    masks = [(), (0, 2), (0, 1, 2, 3), (1, 2, 4)]
    found = evaluate_rows(make.mask_row(MaskedClaim(Claim("a b c d e."), mask)) for mask in masks)["masks"]
    assert (found.pop("claims"), found.pop("longest_runs")) == (4, {"0": 1, "1": 1, "2": 1, "4": 1})
    assert values(found) == {
        "words_masked": 2.25,
        "share_masked": 45,
        "no_mask": 25,
        "longest_run": 1.75,
        "run_of_4_or_more": 25,
    }


def test_accuracy_counts_only_labelled_checks(tmp_path):
    rows = [
        make.check_row(Correction(Claim("A.", label=label), Status.SUPPORTED, verdict=Verdict.SUPPORTED))
        for label in ["SUPPORTS", "REFUTES", None]
    ]
    out = write_run(tmp_path, rows, make.CHECK_SCHEMA)
    found = evaluate(out)["checks"]
    assert (found["with_label"], found["accuracy"]["value"]) == (2, 50)
    assert found["confusion"] == {"REFUTES": {"SUPPORTS": 1}, "SUPPORTS": {"SUPPORTS": 1}}
    assert "Accuracy" in fec("evaluate", out).stdout


def test_documents_are_scored_whole_and_their_statuses_by_sentence(tmp_path):
    fixed, _, kept, _ = corrections()
    document = DocumentCorrection(f"{fixed.claim.text} {kept.claim.text}", fixed.edits, (fixed, kept))
    claim = Claim(document.text, EVIDENCE, reference=document.correction)
    rows = [make.claim_row(claim) | make.document_row(document)]
    found = evaluate(write_run(tmp_path / "run", rows, make.DOCUMENT_SCHEMA))
    assert found == evaluate(write_lines(tmp_path / "run.jsonl", rows))
    scores = found["corrections"]
    assert (scores["sentences"], scores["all"]["system"]["exact"]["value"]) == (2, 100)
    assert values(scores["all"]["statuses"]) == {"corrected": 50, "supported": 50}


def test_the_judge_reads_a_passage_with_its_context():
    passage = {"text": "| 3 kg |", "title": "Owls", "headings": ["Eagle owl"], "reading": "Weight: 3 kg"}
    read = []

    def verify(claims):
        read.extend(claim.evidence[0].titled_text for claim in claims)
        return [LabelOdds(1, 0, 0)]

    judge_support([{"claim": "It is 2 kg.", "correction": "It is 3 kg.", "evidence": [passage]}], verify, 0)
    assert read == ["Owls, Eagle owl: Weight: 3 kg"]


def test_a_real_judge_accepts_the_right_fix_only_and_never_its_own_run(tmp_path):
    out = write_run(
        tmp_path / "a", correction_rows(), settings={"verifier": "some/Verifier"}, models={"some/Base": "1"}
    )
    found = evaluate(out, "--judge", MASKING_VERIFIER)["judge"]
    assert (found["corrected"], found["supported"]["value"]) == (2, 50)
    for judge in ("some/verifier", "some/base"):
        with pytest.raises(InputError, match="own work"):
            fec("evaluate", out, "--judge", judge)
