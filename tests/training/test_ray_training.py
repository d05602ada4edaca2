import hashlib
import json
import os
import signal
import subprocess

import pytest
from helpers.commands import FEC, fec
from helpers.heads import kill_tree, wait_until
from helpers.tiny_training import make_bert

from fec_ray.checking.verifiers.classifier import ClassifierVerifier
from fec_ray.core.errors import InputError
from fec_ray.core.records import Claim, Passage
from fec_ray.core.settings import Pool, PoolSize, Resources
from fec_ray.distributed.batch.staging import ClaimSource
from fec_ray.distributed.train.runs import TrainingRun, train_model
from fec_ray.files.formats.claims import read_claims
from fec_ray.files.storage.location import Location
from fec_ray.files.storage.manifest import read_manifest
from fec_ray.training.corrector import SupervisedObjective
from fec_ray.training.settings import TrainingSettings


@pytest.fixture(autouse=True)
def quick_polling(monkeypatch):
    """Each checkpoint waits for Ray Train's next look at its workers."""
    monkeypatch.setenv("RAY_TRAIN_HEALTH_CHECK_INTERVAL_S", "0.2")


def test_two_workers_end_equal_and_outlive_the_death_of_one(shared_ray, tiny_t5, claims_file, tmp_path):
    import ray.train
    import safetensors.torch

    if ray.cluster_resources()["CPU"] < 2:
        pytest.skip("needs two cores")
    steps_log, died = tmp_path / "steps", tmp_path / "died"

    # Defined here, the class travels to the workers by value.
    class Watched(SupervisedObjective):
        def loss(self, model, examples):
            if os.environ["RANK"] == "1":
                with steps_log.open("a") as log:
                    log.write(".")
                if steps_log.stat().st_size == 35 and not died.exists():
                    died.touch()
                    # Waits until the controller knows of the last checkpoint.
                    ray.train.get_all_reported_checkpoints()
                    os.kill(os.getpid(), signal.SIGKILL)
            return super().loss(model, examples)

        def score(self, model, claims):
            weights = {name: weight.detach() for name, weight in model.named_parameters()}
            digest = hashlib.sha256(safetensors.torch.save(weights)).hexdigest()
            with (tmp_path / f"weights-{os.environ['RANK']}").open("a") as log:
                print(digest, file=log)
            # The second of four validations is the best.
            second = len((tmp_path / f"weights-{os.environ['RANK']}").read_text().split()) == 2
            return [90.0 if second else 10.0] * len(claims)

    settings = TrainingSettings(tiny_t5, epochs=4, learning_rate=1e-2, batch_size=4)
    out, resources = Location.of(tmp_path / "model"), Resources(Pool(PoolSize(2, 2)))
    run = TrainingRun(ClaimSource(str(claims_file)), out, settings, resources=resources)
    details = train_model(run, Watched(settings)).details

    first, second = ((tmp_path / f"weights-{rank}").read_text().split() for rank in (0, 1))
    assert first == second
    assert len(set(first)) == 4
    losses = [point["loss"] for point in details["history"]]
    assert [point["step"] for point in details["history"]] == list(range(1, 41))
    assert max(losses[-5:]) < losses[0] / 2
    # Only the steps since the checkpoint at step 30 are taken twice.
    assert died.exists()
    assert 40 <= steps_log.stat().st_size <= 45
    assert details["best"] == {"step": 20, "metric": "sari", "value": 90}
    kept = safetensors.torch.load_file(tmp_path / "model" / "model.safetensors")
    assert hashlib.sha256(safetensors.torch.save(kept)).hexdigest() == first[1]


def test_two_workers_end_equal_when_one_needs_more_passes(shared_ray, tiny_t5, claims_file, tmp_path):
    import ray

    if ray.cluster_resources()["CPU"] < 2:
        pytest.skip("needs two cores")

    class Uneven(SupervisedObjective):
        def load_model(self):
            from fec_ray.training import learner

            if os.environ.get("RANK") == "1":
                learner._CPU_PASS_TOKENS = 1
            return super().load_model()

        def loss(self, model, examples):
            with (tmp_path / f"passes-{os.environ['RANK']}").open("a") as log:
                log.write(".")
            return super().loss(model, examples)

        def score(self, model, claims):
            with (tmp_path / f"sums-{os.environ['RANK']}").open("a") as log:
                print([weight.sum().item() for weight in model.parameters()], file=log)
            return [0.0] * len(claims)

    settings = TrainingSettings(tiny_t5, epochs=1, learning_rate=1e-2, batch_size=4)
    out, resources = Location.of(tmp_path / "model"), Resources(Pool(PoolSize(2, 2)))
    train_model(
        TrainingRun(ClaimSource(str(claims_file)), out, settings, resources=resources), Uneven(settings)
    )

    assert [(tmp_path / f"passes-{rank}").stat().st_size for rank in (0, 1)] == [10, 20]
    first, second = ((tmp_path / f"sums-{rank}").read_text().splitlines() for rank in (0, 1))
    assert first == second
    assert len(set(first)) == 4


@pytest.mark.slow
def test_a_killed_command_goes_on_from_its_checkpoint(shared_ray, tiny_bert, claims_file, tmp_path, caplog):
    out = tmp_path / "verifier"
    with claims_file.open("a") as file:
        file.write("{broken\n")
    command = ["train", "verifier", claims_file, "--out", out, "--model", tiny_bert, "--epochs", 12]
    snapshot = out / "_checkpoints" / "checkpoint_manager_snapshot.json"
    slow_polling = os.environ | {"RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "2"}
    process = subprocess.Popen([FEC, *map(str, command)], env=slow_polling)
    try:
        wait_until(
            lambda: process.poll() is not None or (snapshot.exists() and "score" in snapshot.read_text()), 400
        )
    finally:
        kill_tree(process)
    assert not read_manifest(Location.of(out)).complete

    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        fec(*command, "--seed", 1)
    with caplog.at_level("INFO", "fec_ray"):
        summary = fec(*command).stdout

    assert "Resuming from step" in caplog.text
    assert "49 rows in = 40 learned from + 8 held out + 1 rejected + 0 filtered" in summary
    assert json.loads((out / "_rejects.jsonl").read_text())["content"].startswith("{broken")
    details = read_manifest(Location.of(out)).details
    assert [point["step"] for point in details["history"]] == list(range(1, 37))
    assert not (out / "_checkpoints").exists()
    [verdict] = ClassifierVerifier(str(out), exact=True).verify(
        [Claim("Ada lives.", (Passage("Ada lives."),))]
    )
    # Three of four claims were refuted.
    assert verdict.label == "REFUTES"

    written = (out / "model.safetensors").stat().st_mtime_ns
    assert fec(*command).stdout == summary
    assert (out / "model.safetensors").stat().st_mtime_ns == written


@pytest.mark.slow
def test_inject_trains_on_errors_of_its_own_making(shared_ray, tiny_t5, claims_file, tmp_path):
    out = tmp_path / "model"
    doubter = make_bert(tmp_path / "verifier", labels=["entailment", "contradiction"], favoured=1)
    claims_file.write_text(claims_file.read_text().replace('"reference": "', '"reference": "Unseen '))
    fec(
        *("train", "corrector", claims_file, "--objective", "inject", "--out", out, "--model", tiny_t5),
        *("--verifier", doubter, "--epochs", 4, "--batch-size", 2, "--learning-rate", 0.01, "--workers", 1),
    )
    settings = read_manifest(Location.of(out)).settings
    assert (settings["objective"], settings["input_format"]) == ("inject", "plain")
    pairs = list(read_claims(str(out / "_prepared" / "pairs")))
    assert all(pair.reference == pair.evidence[0].text for pair in pairs)
    assert all((pair.text == pair.reference) == (pair.label == "SUPPORTS") for pair in pairs)
    assert sum(pair.label == "REFUTES" for pair in pairs) >= 4
