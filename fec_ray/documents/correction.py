"""Checks each sentence of a text as a claim, and carries the edits back into the text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from fec_ray.documents.prose import Prose, Sentence, read_sentences
from fec_ray.errors import ClaimError
from fec_ray.isolation import result_or_error
from fec_ray.records import Claim, Correction, DocumentCorrection, Passage, Reason, Status
from fec_ray.text.edits import Edit
from fec_ray.text.focus import EvidenceSearch
from fec_ray.text.pronouns import Antecedents, leading_pronoun
from fec_ray.text.spelling import approximate_words
from fec_ray.text.words import fold

_SOURCE_WORDS_A_SENTENCE = 100

Correct = Callable[[Sequence[Claim]], list[Correction]]


def correct_document(text: str, sources: Sequence[Passage], correct: Correct) -> DocumentCorrection:
    search = EvidenceSearch(sources, _SOURCE_WORDS_A_SENTENCE, approximate_words)

    def as_claim(reading: Prose) -> Claim:
        excerpts = search.about(reading.text)
        found = (replace(sources[each.passage], title=each.title, text=each.text) for each in excerpts)
        return Claim(reading.text, tuple(found))

    sentences = list(_with_readings(text))
    results: dict[int, Correction] = {}
    # A sentence's second reading is tried only where the first settled nothing.
    for turn in range(max((len(readings) for _, readings in sentences), default=0)):
        unsettled = {
            row: readings[turn]
            for row, (_, readings) in enumerate(sentences)
            if turn < len(readings) and (row not in results or results[row].status is Status.NEEDS_REVIEW)
        }
        outcomes = result_or_error(correct, [as_claim(reading) for reading in unsettled.values()])
        for (row, reading), outcome in zip(unsettled.items(), outcomes, strict=True):
            sentence = sentences[row][0]
            typed = Claim(text[sentence.start : sentence.end], row=row, id=str(row))
            result = _as_typed(outcome, reading, typed, sentence.start)
            if row not in results or result.status is not Status.NEEDS_REVIEW:
                results[row] = result
    edits = [
        _shift(edit, sentences[row][0].start) for row, result in results.items() for edit in result.edits
    ]
    return DocumentCorrection(text, tuple(edits), tuple(results.values()))


def _with_readings(text: str) -> Iterator[tuple[Sentence, list[Prose]]]:
    """Each claim, with a name in place of its leading pronoun."""
    antecedents = Antecedents()
    for sentence in read_sentences(text):
        prose = sentence.prose
        readings = []
        if pronoun := leading_pronoun(prose.text):
            ending = "'s" if fold(pronoun.text) in ("his", "her", "its", "their") else ""
            readings = [
                prose.reading(pronoun.start, pronoun.end, name + ending) for name in antecedents.of(pronoun)
            ]
        if sentence.is_claim:
            yield sentence, readings or [prose]
        antecedents.read(prose.text)


def _as_typed(outcome: Correction | ClaimError, reading: Prose, typed: Claim, start: int) -> Correction:
    if isinstance(outcome, ClaimError):
        return Correction(typed, Status.NEEDS_REVIEW, reason=Reason.TOO_LONG)
    claim = replace(typed, evidence=outcome.claim.evidence)
    placed = [reading.in_source(edit) for edit in outcome.edits]
    if None in placed:
        return Correction(claim, Status.NEEDS_REVIEW, (), Reason.REFUTED_NO_FIX, outcome.citations)
    edits = tuple(_shift(edit, -start) for edits in placed for edit in edits or ())
    return replace(outcome, claim=claim, edits=edits)


def _shift(edit: Edit, by: int) -> Edit:
    return Edit(edit.start + by, edit.end + by, edit.replacement)
