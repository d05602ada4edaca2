"""Fixes that need no model: a "not" or a "no" is put in where the quoted passages have one."""

import re
from collections.abc import Iterator

from fec_ray.fixes.fault import Fault
from fec_ray.text import english
from fec_ray.text.edits import Edit
from fec_ray.text.mentions import content_stems
from fec_ray.text.words import find_words, fold, folded_words

# A record or a table says "false" or "No" where prose has a negation, and "t" is the end of "isn't".
_DENIALS = english.NEGATIONS - {"zero"} | {"false", "t"}
_TAKE_NOT = frozenset("is are was were will can could should must".split())
# Verbs that say what a thing has. Any other is known to be a verb only if the source denies it.
_HAVING = frozenset("offers provides includes accepts allows supports requires covers takes".split())
_DENIED_VERB = re.compile(r"\b(do|does|did)(?: not|n['’]t) ([a-z]+)")
_ENDINGS = {"do": [""], "does": ["s", "es"], "did": ["d", "ed"]}
_MOST_EDITS = 2


def added_negations(fault: Fault) -> list[Edit]:
    """Of the verbs before the end of what was found wrong, the nearest come first."""
    denying = [each for each in fault.passages if _DENIALS.intersection(folded_words(each.plain_text))]
    source = " ".join(each.titled_text for each in denying)
    if _DENIALS.intersection(folded_words(fault.text)) or not source:
        return []
    end = max((each.end for each in fault.findings), default=len(fault.text))
    return [edit for edit in _negations(fault.text, source) if edit.start <= end][::-1][:_MOST_EDITS]


def _negations(text: str, source: str) -> Iterator[Edit]:
    denied = {
        verb + ending: f"{do} not {verb}"
        for do, verb in _DENIED_VERB.findall(source)
        for ending in _ENDINGS[do]
    }
    words = find_words(text)
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        verb = word.text
        if text[word.end : after.start] != " " or fold(before.text) in english.AUXILIARIES | english.ARTICLES:
            continue
        if verb in _TAKE_NOT:
            yield Edit(word.start, word.end, "cannot" if verb == "can" else f"{verb} not")
        elif verb in ("has", "have") and after.text in ("a", "an"):
            yield Edit(after.start, after.end, "no")
        elif verb in ("has", "have") and content_stems(after.text):
            yield Edit(word.start, word.end, f"{verb} {'not' if after.text.endswith('ed') else 'no'}")
        elif verb in _HAVING:
            yield Edit(word.start, word.end, f"does not {verb[:-1]}")
        elif verb in denied:
            yield Edit(word.start, word.end, denied[verb])
