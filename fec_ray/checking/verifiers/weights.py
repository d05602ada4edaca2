"""Which weights decide, for a pair of readers."""

from collections.abc import Sequence

from fec_ray.checking.verdict import CLASSIFIER_WEIGHTS, SHIPPED_WEIGHTS, VerdictWeights
from fec_ray.checking.verifiers.protocol import SectionReader, Verifier
from fec_ray.checking.verifiers.spans import is_span_model, span_folder_name
from fec_ray.models.checkpoints import find_checkpoint


def fitted_weights(readers: Sequence[str]) -> VerdictWeights:
    """The first reader's own, or else the shipped ones that suit the second."""
    first, *second = readers
    shipped = SHIPPED_WEIGHTS if all(map(is_span_model, second)) else CLASSIFIER_WEIGHTS
    own = find_checkpoint(span_folder_name(first)) if is_span_model(first) else None
    return VerdictWeights.of(own, shipped)


def weights_for(
    first: Verifier, second: Verifier | None, fitted: VerdictWeights | None
) -> VerdictWeights | None:
    """A section reader's stated weights, unless `fitted` has its sign, and so was fitted with its kind."""
    if isinstance(second, SectionReader):
        if fitted and f"second_{second.own_sign}" in fitted.two_readers.wrong.weights:
            return fitted
        gate = _stated(first) if isinstance(first, SectionReader) else fitted
        return _stated(second).model_copy(update={"one_reader": gate.one_reader} if gate else {})
    return _stated(first) if isinstance(first, SectionReader) else fitted


def _stated(reader: SectionReader) -> VerdictWeights:
    return VerdictWeights.model_validate_json(reader.stated_weights.read_bytes())
