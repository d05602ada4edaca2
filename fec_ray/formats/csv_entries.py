"""Rows of CSV and TSV, as spreadsheets and people write them."""

import csv
import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from fec_ray import limits
from fec_ray.errors import InputError
from fec_ray.formats.entries import BadEntry, Entry, column_key
from fec_ray.formats.files import Line

logger = logging.getLogger(__name__)

_SEPARATORS = ",;\t|"
# With one column nothing is separated, and a comma is text.
_NO_SEPARATOR = "\x1f"
_LINES_BEFORE_HEADER = 50


@dataclass(frozen=True)
class Header:
    cells: tuple[str, ...]
    separator: str
    # The file has a space after each separator.
    spaced: bool

    @classmethod
    def find(cls, line: str, key_columns: Sequence[str]) -> "Header | None":
        """The header that this line is, if some separator gives it one of `key_columns`."""
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
        keys = {column_key(column) for column in key_columns}
        found = []
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if keys.intersection(map(column_key, cells)):
                names = tuple(cell.strip() for cell in cells)
                spaced = line.count(f"{separator} ") >= len(cells) - 1 > 0
                found.append(cls(names, separator if len(cells) > 1 else _NO_SEPARATOR, spaced))
        return max(found, key=lambda header: len(header.cells), default=None)

    def split(self, lines: Iterator[str]) -> list[str]:
        """The cells of the next row, taking only as many lines as it has."""
        return next(csv.reader(lines, delimiter=self.separator, skipinitialspace=self.spaced, strict=True))


def csv_entries(lines: Iterator[Line], name: str, key_columns: Sequence[str]) -> Iterator[Entry | BadEntry]:
    """The header is the first line that has one of `key_columns`; what stands above it is a title."""
    if not (header := _skip_to_header(lines, name, key_columns)):
        return
    columns = [cell or f"column {number}" for number, cell in enumerate(header.cells, start=1)]
    if repeated := [key for key, times in Counter(map(column_key, columns)).items() if times > 1]:
        raise InputError(f"{name} has more than one column named {repeated[0]!r}; rename all but one")
    for first, content, cells in _rows(lines, header, name):
        if first.too_long:
            yield BadEntry.too_long(first)
        elif cells is None:
            reason = "a quote is never closed, or is not doubled inside a quoted cell"
            yield BadEntry(first.number, reason, content)
        elif _overflows(cells, header):
            reason = (
                f"the row has {len(cells)} cells and the header {len(columns)}; "
                f"put quotes around a cell that holds {header.separator!r}"
            )
            yield BadEntry(first.number, reason, content)
        elif any(trimmed := tuple(cell.strip() for cell in cells)) and trimmed != header.cells:
            cells += [""] * (len(columns) - len(cells))
            named = zip(columns, header.cells, cells, strict=False)
            fields = {column: cell for column, heading, cell in named if heading or cell.strip()}
            yield Entry(first.number, fields, content, tabular=True)


def _skip_to_header(lines: Iterator[Line], name: str, key_columns: Sequence[str]) -> Header | None:
    first = ""
    for line in islice(lines, _LINES_BEFORE_HEADER):
        if header := Header.find(line.text, key_columns):
            return header
        first = first or line.text.strip()
    if not first and not any(line.text.strip() for line in lines):
        return None
    raise MissingColumnError(
        f"{name} has no header with a column named {' or '.join(key_columns)}; it starts with {first[:200]!r}"
    )


class MissingColumnError(InputError):
    """A table lacks the one column that it must have."""


def _rows(lines: Iterator[Line], header: Header, name: str) -> Iterator[tuple[Line, str, list[str] | None]]:
    """Each row's first line, content and cells. A broken quote costs one line; the rest are read again."""
    again: deque[Line] = deque()
    while first := (again.popleft() if again else next(lines, None)):
        taken = [first]
        try:
            # Lines that are read again stand alone, but for the last, so no line is read a third time.
            cells = header.split(_take(taken, iter(()) if again else lines))
        except csv.Error:
            cells = None
        if len(taken) > 1 and (cells is None or _overflows(cells, header)):
            again.extend(taken[1:])
            taken, cells = [first], None
        if cells is None:
            cells = _unquoted_cells(first.text, header)
        elif len(taken) > 1 and all(_looks_like_row(line.text, header) for line in taken):
            logger.warning(
                "%s: lines %d to %d are one row, as a quote spans them", name, first.number, taken[-1].number
            )
        yield first, "".join(line.text for line in taken).rstrip("\r\n"), cells


def _take(taken: list[Line], lines: Iterator[Line]) -> Iterator[str]:
    """The first line, then as many more as are asked for, which are added to `taken`."""
    length = 0
    while not taken[-1].too_long and (length := length + len(taken[-1].text)) <= limits.LINE_CHARACTERS + 2:
        yield taken[-1].text
        if not (line := next(lines, None)):
            return
        taken.append(line)
    raise csv.Error


def _unquoted_cells(line: str, header: Header) -> list[str] | None:
    """A row written with no quoting at all, in which a cell starts with a quotation: "Help!" is a song."""
    cells = line.rstrip("\r\n").split(header.separator)
    balanced = all(cell.count('"') % 2 == 0 for cell in cells)
    return cells if balanced and len(cells) == len(header.cells) else None


def _overflows(cells: list[str], header: Header) -> bool:
    return any(cell.strip() for cell in cells[len(header.cells) :])


def _looks_like_row(line: str, header: Header) -> bool:
    return line.count(header.separator) == len(header.cells) - 1
