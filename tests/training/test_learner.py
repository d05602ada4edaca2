from dataclasses import replace

import pytest
import torch
from helpers.tiny_training import birthplace_claims

from fec_ray.training import learner as learning
from fec_ray.training.corrector import SupervisedObjective
from fec_ray.training.learner import Learner, rate_factor
from fec_ray.training.settings import TrainingSettings

CPU = torch.device("cpu")


def start(settings, steps=8):
    objective = SupervisedObjective(settings)
    examples = [objective.encode(claim, 0) for claim in birthplace_claims()]
    return Learner(objective, settings, steps, CPU), [examples[step::steps] for step in range(steps)]


def study(learner, batches):
    for batch in batches:
        learner.record_loss(learner.learn(batch))


@pytest.mark.parametrize("lora", [False, True])
def test_a_restored_learner_ends_exactly_like_an_unbroken_one(tiny_t5, tmp_path, lora):
    settings = TrainingSettings(tiny_t5, 1, 1e-2, lora=lora, dropout=True)
    unbroken, batches = start(settings)
    study(unbroken, batches[:3])
    unbroken.save(tmp_path)
    study(unbroken, batches[3:])
    resumed, _ = start(settings)
    resumed.restore(tmp_path)
    study(resumed, batches[resumed.position.step :])
    assert resumed.position == unbroken.position
    torch.testing.assert_close(resumed.model.state_dict(), unbroken.model.state_dict(), rtol=0, atol=0)
    assert {file.suffix for file in tmp_path.iterdir()} == {".safetensors", ".json"}


@pytest.mark.parametrize("workers", [2, 7])
def test_workers_shares_add_up_to_the_loss_of_the_batch(tiny_t5, workers):
    settings = TrainingSettings(tiny_t5, 1, 1e-12)
    learner, (batch, *_) = start(settings)
    batch[0] = batch[0] | {"labels": batch[0]["labels"][:2]}
    shares = [learner.learn(batch, rank, workers) for rank in range(workers)]
    assert sum(shares) == pytest.approx(learner.learn(batch), rel=1e-2)


def test_a_long_batch_takes_several_passes_and_teaches_the_same(tiny_t5, monkeypatch):
    monkeypatch.setattr(learning, "has_fast_bfloat16", lambda device: False)

    def step(tokens):
        monkeypatch.setattr(learning, "_CPU_PASS_TOKENS", tokens)
        learner, (batch, *_) = start(TrainingSettings(tiny_t5, 1, 1e-2))
        batch[0] = batch[0] | {"labels": batch[0]["labels"][:2]}
        sizes, gradients = [], {}
        learner.model.register_forward_pre_hook(
            lambda _, __, inputs: sizes.append(inputs["input_ids"].numel()), with_kwargs=True
        )
        for name, weight in learner.model.named_parameters():
            weight.register_post_accumulate_grad_hook(
                lambda weight, name=name: gradients.update({name: weight.grad.clone()})
            )
        return learner.learn(batch), gradients, sizes

    whole_loss, whole_gradients, [whole_size] = step(10**6)
    loss, gradients, sizes = step(whole_size // 2)
    assert len(sizes) > 1 and max(sizes) <= whole_size // 2
    assert loss == pytest.approx(whole_loss, rel=1e-5)
    torch.testing.assert_close(gradients, whole_gradients, rtol=1e-3, atol=1e-5)


def test_dropout_is_used_only_when_asked_for(tiny_t5):
    def differs_by_step(settings):
        learner, (batch, *_) = start(settings)
        return learner.learn(batch) != pytest.approx(learner.learn(batch), rel=1e-5)

    settings = TrainingSettings(tiny_t5, 1, 1e-12)
    assert not differs_by_step(settings)
    assert differs_by_step(replace(settings, dropout=True))


@pytest.mark.parametrize("steps", [1, 2, 100])
def test_the_learning_rate_peaks_at_the_one_given_and_wastes_no_step(steps):
    factors = [rate_factor(step, steps) for step in range(steps)]
    assert max(factors) == 1
    assert 0 < factors[-1] <= 2 / steps
