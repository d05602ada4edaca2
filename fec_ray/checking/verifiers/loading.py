"""Turns the values of --verifier and --second-verifier into readers, and those into a judge."""

from fec_ray.checking.judge import Judge
from fec_ray.checking.verifiers.classifier import shared_verifier
from fec_ray.checking.verifiers.close import CloseReader
from fec_ray.checking.verifiers.detectors import detector_format, load_detector
from fec_ray.checking.verifiers.labels import output_labels
from fec_ray.checking.verifiers.llm.reader import LlmVerifier
from fec_ray.checking.verifiers.nli import NliVerifier
from fec_ray.checking.verifiers.own import OwnVerifier
from fec_ray.checking.verifiers.protocol import Verifier
from fec_ray.checking.verifiers.spans import SpanVerifier, is_span_model, span_folder_name, span_models
from fec_ray.checking.verifiers.weights import fitted_weights, weights_for
from fec_ray.core.errors import InputError
from fec_ray.core.methods import find_method, is_own_class
from fec_ray.core.settings import NO_VERIFIER, SECOND_VERIFIER, CorrectionSettings
from fec_ray.models.chat.calls import CallLog
from fec_ray.models.chat.client import ChatClient
from fec_ray.models.chat.endpoint import llm_model
from fec_ray.models.checkpoints import find_checkpoint
from fec_ray.models.one_way.folder import is_one_way


def load_judge(
    settings: CorrectionSettings, first: Verifier | None = None, calls: CallLog | None = None
) -> Judge:
    """`first` is the first reader, if that is loaded already."""
    first = first or load_verifier(settings.verifier, settings, calls)
    names = reader_names(settings)
    second = load_verifier(names[1], settings, calls) if names[1:] else None
    if isinstance(second, SpanVerifier):
        second = CloseReader(second)
    fitted = fitted_weights(names) if names[1:] or is_span_model(names[0]) else None
    return Judge(first, second, weights_for(first, second, fitted))


def load_verifier(
    name: str, settings: CorrectionSettings = CorrectionSettings(), calls: CallLog | None = None
) -> Verifier:
    if model := llm_model(name):
        return LlmVerifier(ChatClient(model, settings, calls))
    if is_own_class(name):
        return OwnVerifier(find_method("verifier", name, {})(settings))
    if is_span_model(name):
        return SpanVerifier.from_name(name)
    _refuse_one_way(name)
    if name_of_format := detector_format(checkpoint := find_checkpoint(name)):
        return load_detector(checkpoint, name_of_format)
    return NliVerifier(shared_verifier(name))


def is_classifier(name: str) -> bool:
    if llm_model(name) or is_own_class(name) or is_span_model(name):
        return False
    return is_one_way(name) or not detector_format(find_checkpoint(name))


def judge_models(settings: CorrectionSettings) -> list[str]:
    """The models that it will load. What is no verifier is refused here."""
    return [model for name in reader_names(settings) for model in verifier_models(name)]


def verifier_models(name: str) -> list[str]:
    if llm_model(name):
        return []
    if is_own_class(name):
        find_method("verifier", name, {})
        return []
    if is_span_model(name):
        return [span_folder_name(name), *span_models(name)]
    _refuse_one_way(name)
    if not detector_format(checkpoint := find_checkpoint(name)):
        output_labels(checkpoint)
    return [name]


def reader_names(settings: CorrectionSettings) -> list[str]:
    """Whoever names another kind of verifier wants to see what that one does."""
    usual = SECOND_VERIFIER if is_span_model(settings.verifier) else NO_VERIFIER
    second = settings.second_verifier or usual
    return [settings.verifier] if second == NO_VERIFIER else [settings.verifier, second]


def _refuse_one_way(name: str) -> None:
    if is_one_way(name):
        raise InputError(
            f"{name} is a verifier for fec mask. It cannot tell that the sources are silent, "
            "so it would call true statements false"
        )
