"""The sentences of a Markdown or plain text, each character tied to its place in the source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby

from markdown_it import MarkdownIt

from fec_ray.text.edits import Edit
from fec_ray.text.sentences import sentence_spans
from fec_ray.text.words import has_words

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)?")
_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n\w+:.*?\n---\r?\n", re.DOTALL)
_MARKUP = re.compile(
    r"""
      (?:^|(?<=\r))(?:[ \t]*+(?:>|[-+*•](?:\ \[[ xX]\])?[ \t]           # quotes and bullets
        |\d{1,9}[.)][ \t]|\#{1,6}[ \t]))+[ \t]*                          # numbered items and headings
    | !\[[^\]]{0,500}\]\([^)]{0,2000}\)                                  # images
    | [ ]?\[\^?\d{1,3}\](?!\()                                           # footnote marks
    | \[(?=[^\]\[]{1,500}\][(\[])                                        # the start of a link
    | \](?:\((?:[^()]|\([^()]{0,200}\)){0,2000}\)|\[[^\]]{0,200}\])      # and its target
    | </?[a-zA-Z][^<>]{0,500}>                                           # tags and autolinks
    | (?<![\s*])\*{1,3}|\*{1,3}(?![\s*])|(?<!\w)_{1,3}|(?<!_)_{1,3}(?!\w)|~~|`+|\ufeff
    | \\(?=[^\w\s])
    """,
    re.VERBOSE | re.MULTILINE,
)
_VERBATIM = re.compile(r"`[^`]{1,2000}`|https?://[^\s)]+")
_WOULD_BE_MARKUP = re.compile(r"[*`<>\[\]|\\]|(?<!\w)_|~~")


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

    def in_source(self, edit: Edit) -> list[Edit] | None:
        """The same edit around any markup within it, or None if that cannot be done."""
        touched = self.places[edit.start : edit.end] or self.places[max(edit.start - 1, 0) :][:1]
        places = [place for place in touched if place is not None]
        if len(places) < len(touched) or _WOULD_BE_MARKUP.search(edit.replacement):
            return None
        if edit.start == edit.end:
            place = places[0] + (edit.start > 0)
            return [Edit(place, place, edit.replacement)]
        runs = [[at for at, _ in run] for _, run in groupby(enumerate(places), lambda at: at[1] - at[0])]
        if len(runs) == 1:
            return [Edit(places[0], places[-1] + 1, edit.replacement)]
        old = self.text[edit.start : edit.end]
        stretches = [kept for run in runs if (kept := [at for at in run if old[at] != " "])]
        edits, words = [], edit.replacement.split()
        for stretch in stretches:
            # Each stretch but the last takes as many new words as it had; the last takes the rest.
            count = len(words) if stretch is stretches[-1] else len(old[stretch[0] : stretch[-1] + 1].split())
            taken, words = words[:count], words[count:]
            # An empty stretch would leave markup around nothing, and one that ends mid-word would lose a gap.
            if not taken or old[stretch[-1] + 1 : stretch[-1] + 2].strip():
                return None
            edits.append(Edit(places[stretch[0]], places[stretch[-1]] + 1, " ".join(taken)))
        return edits


@dataclass(frozen=True)
class Sentence:
    prose: Prose
    start: int
    end: int
    # Headings and questions give context, and assert nothing.
    is_claim: bool


def read_sentences(source: str) -> Iterator[Sentence]:
    """Code, tables, raw HTML and front matter are passed over."""
    line_starts = [0, *accumulate(len(line) for line in _LINE.findall(source))]
    front_matter = _FRONT_MATTER.match(source)
    for block in _BLOCKS.parse(source.removeprefix("\ufeff")):
        if block.type not in ("paragraph_open", "heading_open") or block.map is None:
            continue
        start, end = (line_starts[line] for line in block.map)
        if front_matter and start < front_matter.end():
            continue
        places = _visible_places(source, start, end)
        verbatim = {
            place for found in _VERBATIM.finditer(source, start, end) for place in range(*found.span())
        }
        text = re.sub(r"\s", " ", "".join(source[place] for place in places))
        prose = Prose(text, tuple(None if place in verbatim else place for place in places))
        for first, last in _claim_spans(source, places, text):
            is_claim = block.type == "paragraph_open" and not text[first:last].endswith(("?", ":"))
            if has_words(text[first:last]):
                yield Sentence(prose[first:last], places[first], places[last - 1] + 1, is_claim)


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
