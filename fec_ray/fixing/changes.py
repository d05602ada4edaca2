"""What a fix does to a statement, as signs that need no model."""

import math
from collections import Counter
from collections.abc import Sequence

from fec_ray.checking.exact.comparison import compare
from fec_ray.checking.exact.values import ValueKind, find_values
from fec_ray.core.text import english
from fec_ray.core.text.edits import Edit, apply_edits
from fec_ray.core.text.mentions import find_mentions
from fec_ray.core.text.terms import content_stems
from fec_ray.core.text.words import find_words, folded_words
from fec_ray.fixing.fault import Fault
from fec_ray.fixing.negations import only_denies

# What an apostrophe leaves of "isn't" is a "t".
_POLARITY = english.NEGATIONS | english.RESTRICTIONS | {"t"}
_NEEDS_MORE = english.ARTICLES | english.PREPOSITIONS | english.CONJUNCTIONS


def change_signs(fault: Fault, edits: Sequence[Edit]) -> dict[str, float]:
    text, fixed = fault.text, apply_edits(fault.text, edits)
    old, new = folded_words(text), folded_words(fixed)
    old_terms, new_terms = (
        content_stems(each) - content_stems(" ".join(_POLARITY)) for each in (text, fixed)
    )
    lost, gained = old_terms - new_terms, new_terms - old_terms
    touched = [each for each in compare(fault.worked) if _touches(edits, each.own.start, each.own.end)]
    left = [each for each in compare(fault.worked_with(edits)) if each.is_doubted]
    mends = any(each.is_doubted for each in touched)
    flips = _POLARITY.intersection(old) != _POLARITY.intersection(new)
    return {
        # An insertion is beside the words that were found.
        "on_the_finding": all(fault.points_at(edit.start - 1, edit.end + 1) for edit in edits),
        "mends_a_value": mends,
        # No reader can overrule an exact check, but otherwise the two should agree that it is wrong.
        "second_reader_passes_it": not mends and fault.judgement.signs.get("second_wrong", 0) < 0,
        "replaces_a_held_value": max((each.held.fit for each in touched if each.held), default=0.0),
        "leaves_a_doubted_value": bool(left),
        "words_removed": math.log1p(words_removed(text, edits)),
        "words_added": math.log1p(words_added(edits)),
        "several_edits": len(edits) > 1,
        "flips": flips and not lost and not gained,
        "only_denies": only_denies(fault, fixed),
        "only_deletes": bool(lost) and not gained and not flips,
        "only_adds": bool(gained) and not lost and not flips,
        "only_small_words": not (lost or gained or flips or mends),
        **wording_signs(text, fixed),
        "drops_a_value": lost_kinds(text, fixed) > 0,
        "loses_the_subject": loses_the_subject(fault, fixed),
        "new_words_not_in_sources": len(gained - content_stems(fault.evidence)) / max(len(gained), 1),
    }


def loses_the_subject(fault: Fault, fixed: str) -> bool:
    old = folded_words(fault.text)
    return not {old[index] for index in fault.subject} <= set(folded_words(fixed))


def wording_signs(text: str, fixed: str) -> dict[str, float]:
    old, new = folded_words(text), folded_words(fixed)
    (frame, kinds), (fixed_frame, fixed_kinds) = _frame(text), _frame(fixed)
    swaps = frame == fixed_frame and kinds == fixed_kinds
    return {
        "swaps_a_value": swaps,
        "changes_a_measure": _changes_a_measure(text, fixed),
        "swaps_an_exact_value": swaps and _names(text) == _names(fixed),
        "ends_mid_phrase": new[-1:] != old[-1:] and _NEEDS_MORE.issuperset(new[-1:]),
        "share_lost": max(1 - len(new) / max(len(old), 1), 0),
    }


def _frame(text: str) -> tuple[str, list[ValueKind]]:
    """The text without its values, and their kinds."""
    values = find_values(text)
    return apply_edits(text, [Edit(each.start, each.end, "") for each in values]), [
        each.kind for each in values
    ]


def _names(text: str) -> list[str]:
    return [each.text for each in find_values(text) if each.kind is ValueKind.NAME]


def _changes_a_measure(text: str, fixed: str) -> bool:
    """As where a sum gives way to a share. The same number with another unit is only a unit mended."""
    old, new = ([each.amount for each in find_values(one) if each.amount] for one in (text, fixed))
    lost, gained = (
        {each.measure for each in own if each.value not in {other.value for other in others}} - {""}
        for own, others in [(old, new), (new, old)]
    )
    return bool(lost and gained and lost.isdisjoint(gained))


def words_removed(text: str, edits: Sequence[Edit]) -> int:
    return sum(len(find_words(text[edit.start : edit.end])) for edit in edits)


def words_added(edits: Sequence[Edit]) -> int:
    return sum(len(find_words(edit.replacement)) for edit in edits)


def lost_kinds(text: str, fixed: str) -> int:
    """How many of name, year, month and number the fix has fewer of."""
    before, after = (Counter(mention.kind for mention in find_mentions(each)) for each in (text, fixed))
    return len(before - after)


def _touches(edits: Sequence[Edit], start: int, end: int) -> bool:
    return any(edit.start < end and start < edit.end for edit in edits)
