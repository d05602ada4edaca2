"""Settings are plain values that travel to actors and into manifests; models never do."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, TypeVar

import platformdirs

from fec_ray.core.errors import InputError

# The adapters that ship with the package, and are the default readers.
SPAN_VERIFIER_NAME, SECOND_VERIFIER = "spans", "spans-large"
# LIME asks its verifier dozens of times a claim, so it gets the fastest. The others are the adapters' bases.
MASKING_VERIFIER = "cross-encoder/nli-MiniLM2-L6-H768"
NLI_VERIFIER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
LARGE_NLI_VERIFIER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
NO_VERIFIER = "none"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
FILLER = "google-t5/t5-base"
LANGUAGE_MODEL = "google-bert/bert-base-cased"
TITLE_MODEL = "facebook/genre-kilt"


def fec_home() -> str:
    """The path or URI that holds fever/, indexes/ and runs/."""
    return (os.environ.get("FEC_HOME") or platformdirs.user_data_dir("fec-ray")).rstrip("/")


@dataclass(frozen=True)
class Option:
    """What makes a field a flag, a keyword of Pipeline, an argument of the service and part of a manifest."""

    help: str
    least: float | None = None
    most: float | None = None
    metavar: str | None = None
    # The kind of method or model that its value names. A folder's name is made absolute for the workers.
    names: str | None = None
    # It plays no part in checking.
    editing: bool = False
    # If not, it changes no result, and may differ when a run resumes.
    recorded: bool = True


class Setting(NamedTuple):
    name: str
    type: Any
    default: Any
    option: Option


_Value = TypeVar("_Value")


def _setting(default: _Value, option: Option) -> _Value:
    return field(default=default, metadata={"option": option})


def declared(settings: Any, *, edit: bool = True) -> Iterator[Setting]:
    """What a user can set of these settings, or of this class of them."""
    for each in fields(settings):
        if (option := each.metadata.get("option")) and (edit or not option.editing):
            yield Setting(each.name, each.type, each.default, option)


def values_of(settings: Any, *, edit: bool = True, recorded_only: bool = False) -> dict[str, Any]:
    wanted = (each for each in declared(settings, edit=edit) if each.option.recorded or not recorded_only)
    return {each.name: getattr(settings, each.name) for each in wanted}


def require_in_range(settings: Any) -> None:
    for name, _, _, option in declared(settings):
        value = getattr(settings, name)
        if option.least is not None and not option.least <= value <= (option.most or value):
            allowed = f"from {option.least} to {option.most}" if option.most else f"at least {option.least}"
            raise InputError(f"{name} is {allowed}, not {value}")


@dataclass(frozen=True)
class ReadSettings:
    claim_column: str | None = None
    encoding: str = "utf-8"
    # Where a row has both gold and retrieved evidence, use the gold.
    gold: bool = False
    # Rows are whole texts with their sources, not single claims.
    documents: bool = False
    sources_columns: tuple[str, ...] | None = None
    question_column: str | None = None


@dataclass(frozen=True)
class RetrievalSettings:
    # Empty for none.
    index: str = _setting(
        "", Option("Search this index, made by fec index, for texts that have no evidence.", recorded=False)
    )
    retriever: str = _setting(
        "rerank",
        Option(
            "rerank, lexical, dense, dpr, genre[=MODEL], genre-dpr[=MODEL] or module:Class.",
            names="retriever",
        ),
    )
    top_k: int = _setting(
        2, Option("Passages to retrieve for each statement. A verifier gets four times as many.", 1, 100)
    )
    # Look FEVER's pointers up instead of searching.
    gold: bool = False
    # A verifier ranks the passages again, with its own weights.
    for_verifier: bool = False
    # The fingerprints of indexed files that have changed, for workers on machines that lack the files.
    outdated: frozenset[str] = frozenset()


@dataclass(frozen=True)
class MaskSettings:
    masker: str = "lime"
    verifier: str = MASKING_VERIFIER
    seed: int = 0


@dataclass(frozen=True)
class CorrectionSettings:
    verifier: str = _setting(
        SPAN_VERIFIER_NAME,
        Option(
            "spans, another span model, an NLI, FEVER or two-label classifier, a detector in LettuceDetect's "
            "or MiniCheck's format, llm=MODEL or module:Class.",
            names="verifier",
        ),
    )
    second_verifier: str | None = _setting(
        None,
        Option(
            "Reads doubtful statements again, and every fix: anything that --verifier takes, or none. "
            "By default spans-large follows a span model.",
            names="verifier",
        ),
    )
    flag_at: float = _setting(0.5, Option("Flag a statement whose risk is at least this.", 0, 1, "P"))
    edit_at: float = _setting(
        0.7, Option("Apply a fix only if this sure; otherwise suggest it.", 0, 1, "P", editing=True)
    )
    remove_unsupported: bool = _setting(False, Option("Delete what the sources do not say.", editing=True))
    corrector: str = _setting(
        "default",
        Option(
            "default, fill, bert, a trained folder, a T5 model, llm=MODEL or module:Class.",
            names="corrector",
            editing=True,
        ),
    )
    llm_url: str | None = _setting(
        None,
        Option(
            "The chat endpoint of llm=MODEL. Its key is read from FEC_LLM_KEY.", metavar="URL", recorded=False
        ),
    )
    llm_timeout: float = _setting(
        60.0, Option("How long a call to the LLM may take.", 0.01, 86_400, "SECONDS", recorded=False)
    )
    llm_max_tokens: int = _setting(
        2_048, Option("The most tokens that the LLM may write in a call, reasoning too.", 1, recorded=False)
    )
    masker: str | None = _setting(
        None,
        Option(
            "A masker as in fec mask. By default the gate tries its own masks; --no-gate uses heuristic.",
            names="masker",
            editing=True,
        ),
    )
    gate: bool = _setting(
        True,
        Option("Let the verifier decide what changes. --no-gate is the paper's plain path.", editing=True),
    )
    seed: int = _setting(0, Option("Seed for everything random.", 0, editing=True))


@dataclass(frozen=True)
class ClozeSettings:
    language_model: str = "google-bert/bert-base-uncased"
    tagger: str = "dslim/bert-base-NER"
    # The paper's "3 of 4".
    threshold: float = 0.75
    with_evidence: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise InputError(f"the threshold is a share above 0 and at most 1, not {self.threshold}")


@dataclass(frozen=True)
class PoolSize:
    minimum: int
    maximum: int

    @classmethod
    def parse(cls, text: str) -> "PoolSize":
        bounds = text.split(":")
        if len(bounds) > 2 or not all(bound.strip().isdecimal() for bound in bounds):
            raise InputError(f"a number of workers is N or MIN:MAX, not {text!r}")
        size = cls(int(bounds[0]), int(bounds[-1]))
        if not 1 <= size.minimum <= size.maximum:
            raise InputError(f"a number of workers needs 1 <= MIN <= MAX, not {text!r}")
        return size


@dataclass(frozen=True)
class Pool:
    """One pool of actors. Without a size, it fills the cluster's cores, or its GPUs if it asks for any."""

    size: PoolSize | None = None
    gpus_per_worker: float = 0.0
    # The most minutes that it may go without a worker, if there is a limit.
    wait_limit: float | None = None
    # What a worker's models take, in GiB. It limits a pool that has no size.
    memory: float = 1.5

    def for_readers(self, settings: CorrectionSettings) -> "Pool":
        """With both readers and the corrector loaded, a worker holds 2.8 GiB."""
        return replace(self, memory=3) if settings.gate and settings.second_verifier != NO_VERIFIER else self


@dataclass(frozen=True)
class Resources:
    """Where work runs. None of this changes a result, so it may differ when a run resumes."""

    workers: Pool = Pool()
    retrieval: Pool = Pool()
    address: str | None = None
