"""Lists the documents of files, folders and URLs. Parsing them is left to whichever process summarizes them."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from nsum import readers
from nsum.document import Document
from nsum.errors import InputError
from nsum.readers import limits, records
from nsum.readers.sources import is_url, walk

STDIN = "-"
STDIN_NAME = "standard input"
_CHUNK_ITEMS = 256
_CHUNK_BYTES = 1 << 19


@dataclass(frozen=True)
class Fields:
    """The names of a row's fields. Standard input holds JSON Lines when `text` is named."""

    text: str | None = None
    id: str = "id"
    title: str = "title"

    @property
    def body(self) -> str:
        return self.text or "text"


class Item(NamedTuple):
    """One document, which gives one summary or one error."""

    path: str
    line: int = 0  # 0: the whole file
    content: str | bytes | records.Record | InputError | None = None  # None: still on disk or on the web

    @property
    def name(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


def holds_many(sources: Collection[str], fields: Fields) -> bool:
    """Whether `sources` can give more than one document, so that the output must tell them apart."""
    return len(sources) > 1 or any(os.path.isdir(source) or has_rows(source, fields) for source in sources)  # noqa: PTH112


def has_rows(path: str, fields: Fields) -> bool:
    return fields.text is not None if path == STDIN else not is_url(path) and records.is_records(path)


def list_files(sources: Iterable[str], *, skip: Collection[Path] = ()) -> Iterator[Item]:
    """Yield each file or URL once, in a repeatable order. `skip` holds the resolved paths of the run's own output."""
    skipped_names = {path.name for path in skip}
    for source in sources:
        if source == STDIN or is_url(source):
            yield Item(source)
            continue
        empty = True
        for path in walk(source) if source else [InputError("a file's name is empty")]:
            if isinstance(path, InputError):
                yield Item(source, 0, path)
            elif path.name in skipped_names and path.resolve() in skip:
                continue
            else:
                yield Item(str(path))
            empty = False
        if empty:
            yield Item(source, 0, InputError(f"{source}: it holds no documents"))


def list_items(files: Iterable[Item], fields: Fields) -> Iterator[Item]:
    """Yield the documents of `files`: a row of JSON Lines or CSV, or else the whole file."""
    for file in files:
        if file.content is None and has_rows(file.path, fields):
            yield from _rows(file.path, fields)
        elif file.path == STDIN:
            yield Item(STDIN_NAME, 0, sys.stdin.buffer.read(limits.MAX_FILE_BYTES + 1))
        else:
            yield file


def chunked(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group `items`. Chunks start small, so that the first results come at once and a few files still spread."""
    chunk: list[Item] = []
    size, most = 0, 1
    for item in items:
        chunk.append(item)
        size += _size(item)
        if len(chunk) >= most or size >= _CHUNK_BYTES:
            yield chunk
            chunk, size, most = [], 0, min(most + 1 + most // 4, _CHUNK_ITEMS)
    if chunk:
        yield chunk


def load(item: Item, fields: Fields) -> tuple[Document | InputError, Any]:
    """Read and parse `item`. Return it with its row's id, if it has one."""
    content = item.content
    try:
        if content is None:
            return readers.read(item.path), None
        if isinstance(content, bytes):
            return replace(readers.read_bytes(content, item.path), name=None), None
    except InputError as error:
        return error, None
    row = records.parse_json_line(content, item.path, item.line) if isinstance(content, str) else content
    if isinstance(row, InputError):
        return row, None
    document = readers.record_document(
        row, item.path, item.line, field=fields.body, id_field=fields.id, title_field=fields.title
    )
    identifier = records.lookup(row, fields.id)
    return document, None if identifier != identifier else identifier  # pandas writes NaN, which is not JSON


def _rows(path: str, fields: Fields) -> Iterator[Item]:
    rows: Iterator[tuple[int, str | records.Record | InputError]]
    if path == STDIN:
        path, rows = STDIN_NAME, _piped_lines()
    elif records.is_json_lines(path):
        rows = records.json_lines(path)
    else:
        rows = records.read_records(path, fields=[fields.body])
    line = 0
    try:
        for line, row in rows:
            yield Item(path, line, row)
        if not line:
            raise InputError(f"{path}: it holds no documents")
    except InputError as error:
        yield Item(path, 0, error)


def _piped_lines() -> Iterator[tuple[int, str]]:
    for number in count(1):
        if not (line := sys.stdin.buffer.readline(limits.MAX_TEXT_BYTES + 1)):
            return
        limits.check_size(len(line), limits.MAX_TEXT_BYTES, f"{STDIN_NAME}:{number}: the row")
        if not line.isspace():
            yield number, line.decode(errors="surrogateescape")


def _size(item: Item) -> int:
    if isinstance(item.content, str | bytes):
        return len(item.content)
    if isinstance(item.content, dict):
        return sum(map(len, item.content.values()))
    with suppress(OSError, ValueError):
        return os.stat(item.path).st_size  # noqa: PTH116 - making a Path takes longer than the call
    return _CHUNK_BYTES  # a URL: slow, so a chunk of its own
