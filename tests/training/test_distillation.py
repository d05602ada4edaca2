import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers.commands import fec
from helpers.tiny_training import TOWNS, birthplace_claims, learn, make_bert

from fec_ray.errors import InputError
from fec_ray.formats.claims import read_claims
from fec_ray.maskers import approximates_lime, load_masker
from fec_ray.maskers.distilled import WordReader
from fec_ray.models.checkpoints import import_transformers
from fec_ray.records import Claim, Passage
from fec_ray.settings import MaskSettings
from fec_ray.training.distillation import DistillationObjective
from fec_ray.training.settings import DISTILLED_MASKER

CLAIMS = birthplace_claims()
NLI_LABELS = ["entailment", "neutral", "contradiction"]


def as_explained(claim):
    if TOWNS[0] in claim.text:
        return replace(claim, given_mask=(0, 4), given_weights=(0.5, 0, 0, -1, 2))
    return replace(claim, given_mask=(2,), given_weights=(0, 0, 1, 0, -0.3))


@pytest.mark.parametrize("labels", [NLI_LABELS, None], ids=["a verifier", "a plain encoder"])
def test_it_gives_the_masks_and_weights_that_it_was_shown(labels, tmp_path):
    base, folder = make_bert(tmp_path / "base", labels), tmp_path / "masker"
    shown = [as_explained(claim) for claim in CLAIMS[:16]]
    settings = replace(DISTILLED_MASKER, model=base, epochs=100, learning_rate=3e-3, dropout=False)
    objective = DistillationObjective(settings)
    assert "no LIME weights" in objective.skip_reason(CLAIMS[0])
    before, after = learn(objective, shown, folder)
    assert before < after == 100

    shutil.rmtree(base)
    masker = load_masker(MaskSettings(str(folder)))
    claims = [Claim("Ada lives."), *shown[:2], replace(shown[0], text="[SEP] 東京 x")]
    bare, *known, odd = together = masker.mask(claims)
    for masked in known:
        assert masked.mask == masked.claim.given_mask
        assert masked.weights == pytest.approx(masked.claim.given_weights, abs=0.2)
    assert (bare.mask, len(odd.weights)) == ((), 3)
    assert together == [masker.mask([claim])[0] for claim in claims]
    assert approximates_lime(str(folder)) and not approximates_lime("lime")

    (folder / "model.scorer.safetensors").unlink()
    with pytest.raises(InputError, match="missing or damaged"):
        load_masker(MaskSettings(str(folder)))


def test_a_word_is_read_as_its_pieces_mean_in_layers_two_to_five_of_six(tmp_path):
    """Stored scorers depend on this."""
    transformers, base = import_transformers(), make_bert(tmp_path, NLI_LABELS, layers=6, spread=0.1)
    pair = transformers.AutoTokenizer.from_pretrained(base)("Bea lives.", "Ada in_Rome.", return_tensors="pt")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(base)
    with torch.no_grad():
        output = model(**pair, output_hidden_states=True)
    tokens = torch.cat(output.hidden_states[2:6], dim=-1)[0].numpy()

    (reading,) = WordReader(base).read([Claim("Ada in_Rome.", (Passage("Bea lives."),))])
    assert reading.states == pytest.approx(np.stack([tokens[5], tokens[6:9].mean(axis=0)]), abs=0.1)
    assert reading.logits == pytest.approx(output.logits[0].numpy(), abs=0.03)


def test_a_stored_token_classifier_opens(tiny_bert, tmp_path):
    transformers = import_transformers()
    model = transformers.AutoModelForTokenClassification.from_pretrained(tiny_bert, num_labels=2)
    model.config.fec_role = "distill"
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor([5, 0.25])
    model.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    masked, bare = load_masker(MaskSettings(str(tmp_path))).mask([CLAIMS[0], Claim("Ada lives.")])
    assert (masked.mask, masked.weights, bare.mask) == ((0, 1, 2, 3, 4), (0.25,) * 5, ())
    assert approximates_lime(str(tmp_path))


def test_from_a_lime_run_to_approximate_masks(shared_ray, claims_file, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_TRAIN_HEALTH_CHECK_INTERVAL_S", "0.2")
    verifier, masker = make_bert(tmp_path / "verifier", NLI_LABELS), tmp_path / "masker"
    fec("mask", claims_file, "--verifier", verifier, "--out", tmp_path / "runs/lime", "--workers", 1)
    fec("train", "masker", tmp_path / "runs", "--out", masker, "--epochs", 2, "--lora")
    assert json.loads((masker / "_manifest.json").read_bytes())["settings"]["model"] == verifier

    result = fec("mask", claims_file, "--masker", masker, "--out", tmp_path / "masks", "--workers", 1)
    assert "an approximation of LIME's; on claims held out" in result.stdout
    in_process = load_masker(MaskSettings(str(masker))).mask(CLAIMS)
    assert [claim.given_mask for claim in read_claims(str(tmp_path / "masks"))] == [
        m.mask for m in in_process
    ]
