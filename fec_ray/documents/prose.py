"""The sentences of a Markdown or plain text, each character tied to its place in the source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt

from fec_ray.text.sentences import sentence_spans
from fec_ray.text.spelling import ADDRESS
from fec_ray.text.words import has_words

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)?")
_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n\w+:.*?\n---\r?\n", re.DOTALL)
_MARKUP = re.compile(
    r"""
      \A(?:[ \t\ufeff]*+(?:>|[-+*•](?:\ \[[ xX]\])?[ \t]                 # a block's quote marks, bullet,
        |\d{1,9}[.)][ \t]|\#{1,6}[ \t]))+[ \t]*                          # number or heading mark
    | (?<=[\r\n])(?:[ \t]*+(?:>|•))+[ \t]*                               # those of its further lines
    | !\[[^\]]{0,500}\]\([^)]{0,2000}\)                                  # images
    | [ ]?\[\^?\d{1,3}\](?!\()                                           # footnote marks
    | \[(?=[^\]\[]{1,500}\][(\[])                                        # the start of a link
    | \](?:\((?:[^()]|\([^()]{0,200}\)){0,2000}\)|\[[^\]]{0,200}\])      # and its target
    | </?[a-zA-Z][^<>]{0,500}>                                           # tags and autolinks
    | (?!(?<=\d)\*\d)(?:(?<![\s*])\*{1,3}|\*{1,3}(?![\s*]))              # emphasis, but not 2*3
    | (?<!\w)_{1,3}|(?<!_)_{1,3}(?!\w)|~~|`+|\ufeff|\\(?=[^\w\s])
    """,
    re.VERBOSE,
)
# Code, addresses, and link texts that are also the links' labels.
_VERBATIM = re.compile(ADDRESS.pattern + r"|`[^`]{1,2000}`|\[[^\]\[]{1,500}\](?!\(|\[[^\]])")


@dataclass(frozen=True)
class Prose:
    """Text as a reader sees it. A character with no place may be read, but not edited."""

    text: str
    places: tuple[int | None, ...]

    def __getitem__(self, part: slice) -> "Prose":
        return Prose(self.text[part], self.places[part])

    def reading(self, start: int, end: int, words: str) -> "Prose":
        """With other words in place of a span, such as a name for a pronoun."""
        places = (*self.places[:start], *[None] * len(words), *self.places[end:])
        return Prose(self.text[:start] + words + self.text[end:], places)


@dataclass(frozen=True)
class Sentence:
    prose: Prose
    start: int
    end: int
    is_heading: bool

    @property
    def is_claim(self) -> bool:
        return not self.is_heading and not self.prose.text.endswith(("?", ":"))


def read_sentences(source: str) -> Iterator[Sentence]:
    """Code, tables, raw HTML and front matter are passed over."""
    line_starts = [0, *accumulate(len(line) for line in _LINE.findall(source))]
    front_matter = _FRONT_MATTER.match(source)
    for block in _BLOCKS.parse(source.removeprefix("\ufeff")):
        # To Markdown, a plain text's indented paragraph is code.
        is_indented_prose = block.type == "code_block" and block.content.rstrip('\n ”")').endswith(".")
        if not (block.type in ("paragraph_open", "heading_open") or is_indented_prose) or block.map is None:
            continue
        start, end = (line_starts[line] for line in block.map)
        if front_matter and start < front_matter.end():
            continue
        places = _visible_places(source, start, end)
        verbatim = {at for found in _VERBATIM.finditer(source, start, end) for at in range(*found.span())}
        text = re.sub(r"\s", " ", "".join(source[place] for place in places))
        prose = Prose(text, tuple(None if place in verbatim else place for place in places))
        for first, last in _claim_spans(source, places, text):
            if has_words(text[first:last]):
                yield Sentence(
                    prose[first:last], places[first], places[last - 1] + 1, block.type == "heading_open"
                )


def _visible_places(source: str, start: int, end: int) -> list[int]:
    hidden = {start + at for found in _MARKUP.finditer(source[start:end]) for at in range(*found.span())}
    return [place for place in range(start, end) if place not in hidden]


def _claim_spans(source: str, places: list[int], text: str) -> Iterator[tuple[int, int]]:
    """Sentences. A line that starts with a typed bullet starts one too, though Markdown sees no list."""
    bullets = [
        index for index in range(1, len(places)) if "•" in source[places[index - 1] + 1 : places[index]]
    ]
    for start, end in zip([0, *bullets], [*bullets, len(text)], strict=True):
        yield from ((start + first, start + last) for first, last in sentence_spans(text[start:end]))
