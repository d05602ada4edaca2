"""Searches long evidence for the part that bears on a claim."""

import math
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from fec_ray.records import Passage
from fec_ray.text.sentences import split_sentences
from fec_ray.text.words import folded_words

_STEM_LETTERS = 5
_TITLE_CHARACTERS = 120
# A word that chosen sentences already cover still counts for this much, as the clash may be in a second one.
_COVERED_WEIGHT = 0.4
# No model's token is longer than this on average, so longer text cannot fit and need not be tokenised.
_CHARACTERS_A_TOKEN = 12


@dataclass(frozen=True)
class Excerpt:
    """Text from the passage with index `passage`."""

    passage: int
    title: str
    text: str


def join_excerpts(excerpts: Sequence[Excerpt]) -> str:
    """One text, with each title before its first sentence so that "He" and "It" have an antecedent."""
    pieces, title = [], ""
    for excerpt in excerpts:
        pieces.append(
            f"{excerpt.title}: {excerpt.text}" if excerpt.title not in ("", title) else excerpt.text
        )
        title = excerpt.title
    return " ".join(pieces)


def focus(claim: str, evidence: Sequence[Passage], budget: int, size: Callable[[str], int]) -> list[Excerpt]:
    """All the evidence if its `size` is within `budget`, else the most relevant sentences, in their order."""
    whole = [
        Excerpt(index, passage.title[:_TITLE_CHARACTERS], passage.text.strip())
        for index, passage in enumerate(evidence)
        if passage.text.strip()
    ]
    joined = join_excerpts(whole)
    if len(joined) <= budget * _CHARACTERS_A_TOKEN and size(joined) <= budget:
        return whole
    pieces = [
        replace(excerpt, text=text) for excerpt in whole for text in _pieces(excerpt.text, width=budget * 3)
    ]
    chosen: list[int] = []
    for candidate in _by_relevance(claim, pieces):
        if size(join_excerpts([pieces[index] for index in sorted([*chosen, candidate])])) <= budget:
            chosen.append(candidate)
        elif chosen:
            break
        else:
            return _shrink(claim, pieces[candidate], budget, size)
    return [pieces[index] for index in sorted(chosen)]


def _shrink(claim: str, excerpt: Excerpt, budget: int, size: Callable[[str], int]) -> list[Excerpt]:
    """Narrow a piece that is too large alone, as in scripts that take several tokens a character."""
    while size(join_excerpts([excerpt])) > budget:
        if len(excerpt.title) >= len(excerpt.text):
            excerpt = replace(excerpt, title=excerpt.title[: len(excerpt.title) // 2])
        else:
            parts = [
                replace(excerpt, text=text) for text in _pieces(excerpt.text, len(excerpt.text) * 2 // 3)
            ]
            excerpt = parts[next(_by_relevance(claim, parts))]
    return [excerpt]


def _pieces(text: str, width: int) -> Iterator[str]:
    """Sentences; one longer than `width` comes as windows that overlap by half."""
    for sentence in split_sentences(text):
        if len(sentence) <= width:
            yield sentence
            continue
        half = max(width // 2 - 1, 1)
        # textwrap takes quadratic time over one unbroken run, so it gets bounded stretches.
        stretches = (sentence[start : start + 50 * half] for start in range(0, len(sentence), 50 * half))
        halves = [
            line for stretch in stretches for line in textwrap.wrap(stretch, half, break_on_hyphens=False)
        ]
        yield from (
            map(" ".join, zip(halves, halves[1:], strict=False)) if width > 3 and halves[1:] else halves
        )


def _by_relevance(claim: str, pieces: Sequence[Excerpt]) -> Iterator[int]:
    """Indices, best first, by the rarity of the claim's words in each. Those that share none are left out."""
    wanted = _stems(claim)
    in_text = [_stems(piece.text) & wanted for piece in pieces]
    in_title = [(_stems(piece.title) & wanted) - stems for piece, stems in zip(pieces, in_text, strict=True)]
    counts = Counter(stem for stems in (*in_text, *in_title) for stem in stems)
    # Short words are mostly function words, however rare they are in a few sentences.
    weights = {stem: math.log(1 + len(pieces) / count) * min(len(stem), 4) for stem, count in counts.items()}
    first_with_text = {piece.text: index for index, piece in reversed(list(enumerate(pieces)))}
    remaining = sorted(index for index in first_with_text.values() if in_text[index] or in_title[index])
    if not remaining:
        yield from sorted(first_with_text.values())

    def relevance(index: int) -> float:
        return math.fsum(weights[stem] for stem in in_text[index] | in_title[index])

    while remaining:
        best = max(remaining, key=relevance)
        remaining.remove(best)
        yield best
        for stem in in_text[best]:
            weights[stem] *= _COVERED_WEIGHT


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in folded_words(text)}
