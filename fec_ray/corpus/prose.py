"""A document's text as a title and sentences."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

from fec_ray.text.sentences import split_sentences
from fec_ray.text.words import has_words

# Text with no full stops is cut, at a space if there is one, so that a passage fits the models.
_PIECE = re.compile(r"\S.{0,999}(?!\S)|\S{1000}")
_TITLE_CHARACTERS = 100
# A line this long was probably wrapped; a shorter one ended on purpose.
_WRAPPED_CHARACTERS = 50
_OPEN_END = re.compile(r"(?:,| (?:an?|the|and|or|of|in|on|at|by|to|for|from|with|as|is|was|are|were))\Z")
_BULLET = re.compile(r"(?:[-*•‣▪]|\d{1,2}[.)])\s+")
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=\w+:).*?\n---\r?\n", re.DOTALL)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def paragraphs(text: str) -> list[str]:
    """Wrapped lines are joined; headings and list items stand alone."""
    found: list[list[str]] = []
    previous = ""
    for line in (" ".join(line.split()) for line in text.splitlines()):
        bullet = _BULLET.match(line)
        if line and previous and not bullet and _is_wrapped(previous, line):
            found[-1].append(line)
        elif line:
            found.append([line[bullet.end() :] if bullet else line])
        previous = line
    return [" ".join(lines) for lines in found]


def _is_wrapped(line: str, following: str) -> bool:
    return len(line) >= _WRAPPED_CHARACTERS or following[0].islower() or bool(_OPEN_END.search(line))


def markdown_paragraphs(text: str) -> list[str]:
    """The text without its markup. A table's row is one paragraph."""
    found: list[str] = []
    in_row = False
    for token in _MARKDOWN.parse(_FRONT_MATTER.sub("", text)):
        if token.type in ("tr_open", "tr_close"):
            in_row = token.type == "tr_open"
            found.append("")
        elif token.type == "inline":
            pieces = (
                " " if part.type.endswith("break") else part.content
                for part in token.children or ()
                if part.type != "html_inline"
            )
            found.append((found.pop() if in_row else "") + " " + "".join(pieces))
        elif token.type in ("fence", "code_block"):
            found += token.content.splitlines()
        elif token.type == "html_block":
            found.append(re.sub(r"<[^<>]*>", " ", token.content))
    return [" ".join(paragraph.split()) for paragraph in found if paragraph.strip()]


def split_title(paragraphs: list[str]) -> tuple[str, list[str]]:
    """A short opening line is the title if it has no full stop and later ones do."""
    stops = [paragraph.rstrip("\"'”’)").endswith((".", "。")) for paragraph in paragraphs]
    if any(stops) and not stops[0] and has_words(paragraphs[0]) and len(paragraphs[0]) <= _TITLE_CHARACTERS:
        return paragraphs[0], paragraphs[1:]
    return "", paragraphs


def sentences(paragraphs: Iterable[str]) -> Iterator[str]:
    for paragraph in paragraphs:
        for sentence in filter(has_words, split_sentences(paragraph)):
            yield from (piece.strip() for piece in _PIECE.findall(sentence))
