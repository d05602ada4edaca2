"""The tokens that SARI, BLEU and exact match compare: lower-cased words and punctuation marks."""

from collections import Counter
from collections.abc import Sequence

import regex

_TOKEN = regex.compile(r"\w+|[^\w\s]")

Ngrams = Counter[tuple[str, ...]]


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def count_ngrams(tokens: Sequence[str], order: int) -> Ngrams:
    return Counter(zip(*(tokens[start:] for start in range(order)), strict=False))
