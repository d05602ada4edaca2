"""The three reasons for which a fix is refused, whatever any model makes of it."""

import re
from collections.abc import Sequence

import regex

from fec_ray.checking.exact.values import ValueKind, find_values, own_numbers
from fec_ray.core.text import english
from fec_ray.core.text.edits import Edit, apply_edits
from fec_ray.core.text.mentions import Kind, find_mentions
from fec_ray.core.text.quantities import SCALES, number_value
from fec_ray.core.text.spelling import ADDRESS, TAG, spell
from fec_ray.core.text.words import find_words, fold, folded_words
from fec_ray.fixing.fault import Fault

_PICTURE = regex.compile(r"\p{Emoji_Presentation}|\p{Extended_Pictographic}")
# Sentences that end in what could be an abbreviation, such as "art.", come here unsplit.
_SENTENCE_BREAK = re.compile(r"\w{3}[.!?]\s+[A-Z]")
_OPENING_QUOTE, _CLOSING_QUOTE = re.compile(r"(?<!\S)'(?=[^\W\d])"), re.compile(r"(?<=\S)'(?!\w)")
# "1.3" is not copied from "1.35", nor from "1.3 million".
_ENDS = rf"(?![.,]?\w|\s+(?i:{'|'.join(SCALES)})\b)"


def veto(fault: Fault, edits: Sequence[Edit]) -> str | None:
    text, fixed = fault.text, apply_edits(fault.text, edits)
    if _only_respells(text, fixed):
        return "changes nothing"
    if _markup(text) != _markup(fixed):
        return "breaks markup"
    return "invents" if invents(fixed, f"{text} {fault.evidence}") else None


def invents(text: str, sources: str) -> bool:
    """Whether the text has a name, amount, identifier or address that the sources do not."""
    if not _addresses(text) <= _addresses(sources):
        return True
    known, theirs = set(folded_words(sources)), find_values(sources)
    # Offsets of the amounts and days, which may be written otherwise than in the sources.
    agreed: set[int] = set()
    for value in find_values(text):
        # "Twenty" is not copied from "twenty five".
        is_spelled = value.amount and value.text[0].isalpha()
        is_copied = not is_spelled and re.search(rf"(?<![\w.,]){re.escape(value.text)}{_ENDS}", sources)
        if value.kind is not ValueKind.NAME:
            if not (is_copied or any(map(value.is_held_by, theirs))):
                return True
            agreed.update(range(value.start, value.end))
    words = find_words(text)
    numbers = {number_value(each.text) for each in find_mentions(sources) if each.kind is Kind.NUMBER}
    for mention in find_mentions(text):
        parts = {fold(words[at].text) for at in mention.words if words[at].start not in agreed}
        is_known = parts - english.ARTICLES - english.PREPOSITIONS <= known
        if not (is_known or number_value(mention.text) in numbers):
            return True
    return False


def _addresses(text: str) -> set[str]:
    return {address.rstrip(".,;:!?\"'") for address in ADDRESS.findall(text)}


def _only_respells(text: str, fixed: str) -> bool:
    """ "10 miles" is not wrong where the source says "16.1 km", nor "$20.0 million" for "$19,984,378"."""
    before, after = ([each for each in find_values(one) if each.amount or each.day] for one in (text, fixed))
    rest, other_rest = (
        apply_edits(one, [Edit(each.start, each.end, "#") for each in values])
        for one, values in [(text, before), (fixed, after)]
    )
    return rest == other_rest and all(old.is_held_by(new) for old, new in zip(before, after, strict=False))


def _markup(text: str) -> tuple[object, ...]:
    """What gives a text its shape: tags, pictures, numbering, sentences, and brackets or quotes left open."""
    spelled = spell(text)
    # A closing single quote may be an apostrophe, so only a lack of them counts.
    single = len(_OPENING_QUOTE.findall(spelled)) - len(_CLOSING_QUOTE.findall(spelled))
    return (
        TAG.findall(text),
        _PICTURE.findall(text),
        [text[start:end] for start, end in own_numbers(text)],
        len(_SENTENCE_BREAK.findall(text)),
        (text.count("(") - text.count(")"), spelled.count('"') % 2, max(single, 0)),
    )
