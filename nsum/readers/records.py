"""Streams the rows of JSON Lines, CSV and TSV files, also compressed.

A bad row is yielded as an InputError that names file and line. A file that cannot be read any further raises one.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from nsum.errors import InputError
from nsum.readers import limits
from nsum.readers.decode import encoding_of
from nsum.readers.sources import JSON_SUFFIXES, RECORD_SUFFIXES, TABLE_SUFFIXES, Source, format_suffix, naming, unpacked

Record = dict[str, Any]

_SAMPLE_BYTES = 1 << 20
_HEADER_LINES = 30  # a spreadsheet may have a title and notes above its header
_SEPARATORS = "\t,;|"  # the first wins a tie, so a lone column needs no quotes around commas
_UNDECODED = re.compile("[\udc80-\udcff]")


def is_json_lines(path: Source) -> bool:
    return format_suffix(path) in JSON_SUFFIXES


def is_records(path: Source) -> bool:
    return format_suffix(path) in RECORD_SUFFIXES


def lookup(record: Mapping[str, Any], field: str) -> Any:
    """Return the value of `field`, whatever its letter case and spacing, or None."""
    if field in record:
        return record[field]
    wanted = _fold(field)
    return next((value for key, value in record.items() if _fold(key) == wanted), None)


def read_records(path: Source, *, fields: Sequence[str] = ()) -> Iterator[tuple[int, Record | InputError]]:
    """Yield (line number, row). A table's header is its first row that names one of `fields`, or its first row."""
    if format_suffix(path) in TABLE_SUFFIXES:
        with naming(path):
            yield from _table_rows(path, fields)
    else:
        for number, line in json_lines(path):
            yield number, parse_json_line(line, path, number)


def json_lines(path: Source) -> Iterator[tuple[int, str]]:
    """Yield (line number, line) for each line that is not empty, unparsed."""
    with naming(path):
        first = True
        for number, line in enumerate(_lines(path), 1):
            if line.isspace():
                continue
            if first and (line.strip() == "{" or line.lstrip().startswith("[")):
                raise InputError("it is JSON, not JSON Lines; write one object a line, as `jq -c '.[]'` does")
            first = False
            yield number, line


def parse_json_line(line: str, path: Source, number: int) -> Record | InputError:
    """Parse one line from `json_lines`. It needs no file, so it can run in another process."""
    if problem := _unusable(line):
        return row_error(path, number, problem)
    try:
        record = json.loads(line.lstrip("\ufeff"), strict=False)  # joined files keep a byte-order mark each
    except json.JSONDecodeError as error:
        return row_error(path, number, f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.pos + 1})")
    except (ValueError, RecursionError):
        return row_error(path, number, "the JSON is nested too deeply or holds an endless number")
    return record if isinstance(record, dict) else row_error(path, number, "not a JSON object")


def row_error(path: Source, number: int, problem: str) -> InputError:
    return InputError(f"{path}:{number}: {problem}")


def _fold(field: str) -> str:
    return "_".join(field.casefold().replace("-", " ").split())


def _unusable(line: str) -> str | None:
    if len(line) > limits.MAX_TEXT_BYTES:
        return f"the row is over the limit of {limits.MAX_TEXT_BYTES // limits.MEGABYTE} MB"
    if not line.isascii() and _UNDECODED.search(line):
        return "the row is in another encoding than the start of the file; save the file as UTF-8"
    return None


class _Sampled(io.BufferedIOBase):
    """A stream whose start can be looked at first, even if it is a pipe or a cut archive."""

    name = ""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self.sample = b""
        with suppress(EOFError):  # raised again when the reading gets there
            while len(self.sample) < _SAMPLE_BYTES and (chunk := stream.read1(_SAMPLE_BYTES)):
                self.sample += chunk

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        chunk, self.sample = self.sample, b""
        return chunk or self._stream.read1(_SAMPLE_BYTES // 16)


def _lines(path: Source) -> Iterator[str]:
    """Yield the lines with their ends. One that is too long is cut just past the limit."""
    with Path(path).open("rb") as file, unpacked(file, path) as stream:
        sampled = _Sampled(stream)
        text = io.TextIOWrapper(sampled, encoding_of(sampled.sample), errors="surrogateescape", newline="")
        try:
            while line := text.readline(limits.MAX_TEXT_BYTES + 1):
                yield line
                while len(line) > limits.MAX_TEXT_BYTES and line[-1] not in "\r\n":
                    line = text.readline(limits.MAX_TEXT_BYTES + 1)
        except UnicodeError as error:
            raise InputError(f"the text is damaged or cut short ({error})") from error


def _find_header(lines: Sequence[str], fields: Sequence[str]) -> tuple[int, str, list[str]]:
    """Return the header's index in `lines`, its separator and its column names."""
    wanted = {_fold(field) for field in fields}
    first: list[str] = []
    for index, line in enumerate(lines):
        readings = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in _SEPARATORS}
        for separator, cells in sorted(readings.items(), key=lambda reading: -len(reading[1])):
            names = [cell.strip() for cell in cells]
            if not any(names) or line.startswith("sep="):
                break
            if not wanted or wanted.intersection(map(_fold, names)):
                return index, separator, names
            first = first or names
    if not first:
        raise InputError("the file is blank")
    found = ", ".join(repr(name[:30]) for name in first[:12])
    raise InputError(f"no column is named {' or '.join(map(repr, fields))}; the first row has {found}")


def _table_rows(path: Source, fields: Sequence[str]) -> Iterator[tuple[int, Record | InputError]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_BYTES + 1))
    lines = _lines(path)
    top = list(islice(lines, _HEADER_LINES))
    index, separator, names = _find_header(top, fields)
    for field in fields:
        if sum(_fold(name) == _fold(field) for name in names) > 1:
            raise InputError(f"several columns are named {field!r}; rename all but one")
    width = max(place for place, name in enumerate(names, 1) if name)
    for number, cells in _cells(chain(top[index + 1 :], lines), separator, index + 2):
        if isinstance(cells, str):
            yield number, row_error(path, number, cells)
        elif (stripped := [cell.strip() for cell in cells]) == names or not any(stripped):
            continue  # an empty row, or the header again where files were joined
        elif any(stripped[len(names) :]):
            problem = f"{len(cells)} cells under {width} columns; put quotes around text that holds {separator!r}"
            yield number, row_error(path, number, problem)
        else:
            yield number, dict(zip(names, cells, strict=False))


def _cells(lines: Iterable[str], separator: str, number: int) -> Iterator[tuple[int, list[str] | str]]:
    """Yield (line number, a row's cells or what is wrong with it)."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(take(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            cells = next(reader)
            yield number, _unusable("".join(taken)) or cells
        except StopIteration:
            return
        except csv.Error as error:
            if separator == "\t":  # most TSV has no quoting, so a quote is only a quote
                for offset, line in enumerate(taken):
                    yield number + offset, _unusable(line) or line.rstrip("\r\n").split("\t")
            else:
                reach = f" through line {number + len(taken) - 1}" if len(taken) > 1 else ""
                yield number, _unusable("".join(taken)) or f"broken quoting{reach} ({error})"
        number += len(taken)
        taken.clear()
