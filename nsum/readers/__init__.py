"""Files, folders and web pages to Documents. Each format's library is imported when a file needs it."""

import io
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from nsum.document import Document
from nsum.errors import InputError
from nsum.readers import formats, limits
from nsum.readers.sources import Source, format_suffix, is_url, naming, unpacked, walk

if TYPE_CHECKING:
    from nsum.readers.records import Record

__all__ = ["read", "read_all", "read_bytes", "record_document"]


def read(source: Source) -> Document:
    """Read one file or URL. Whatever cannot be read is an InputError that names it and the cause."""
    name = os.fspath(source)
    if is_url(source):
        from nsum.readers.url import download

        with naming(name):
            data, file_name = download(name)
            return replace(_read_stream(io.BytesIO(data), file_name), name=name)
    with naming(name), Path(name).open("rb") as file:
        limits.check_size(os.fstat(file.fileno()).st_size, limits.MAX_FILE_BYTES, "the file")
        return _read_stream(file, name)


def read_bytes(data: bytes, name: str) -> Document:
    """Read a file's content, touching neither disk nor network. `name` labels it, and its suffix hints the format."""
    with naming(name):
        return _read_stream(io.BytesIO(data), name)


def read_all(
    source: Source, *, field: str = "text", id_field: str = "id", title_field: str = "title"
) -> Iterator[Document | InputError]:
    """Lazily yield every document in a file, folder or URL. What cannot be read is yielded as an error."""
    from nsum.readers import records

    empty = True
    for path in [source] if is_url(source) else walk(source):
        try:
            if isinstance(path, InputError):
                raise path
            if is_url(path) or not records.is_records(path):
                yield read(path)
            else:
                for number, row in records.read_records(path, fields=[field]):
                    empty = False
                    yield record_document(row, path, number, field=field, id_field=id_field, title_field=title_field)
                continue
        except InputError as error:
            yield error
        empty = False
    if empty:
        yield InputError(f"{source}: it holds no documents")


def record_document(
    row: "Record | InputError",
    path: Source,
    number: int,
    *,
    field: str = "text",
    id_field: str = "id",
    title_field: str = "title",
) -> Document | InputError:
    """Make a Document, named "path:line" or "path:line#id", of a row from `records`."""
    from nsum.readers import blocks, records, text

    if isinstance(row, InputError):
        return row
    body, title, identifier = (records.lookup(row, name) for name in (field, title_field, id_field))
    if body is None:
        found = ", ".join(repr(key[:30]) for key, value in list(row.items())[:12] if value is not None)
        return records.row_error(path, number, f"no {field!r} field; the row has {found or 'nothing'}")
    if isinstance(body, list) and all(isinstance(paragraph, str) for paragraph in body):
        body = "\n".join(body)
    if not isinstance(body, str):
        return records.row_error(path, number, f"{field!r} holds {type(body).__name__}, not text")
    document = text.parse_document(body)
    if not document.text.strip():
        return records.row_error(path, number, f"{field!r} is blank")
    label = "" if identifier is None else blocks.tidy(str(identifier))
    name = f"{path}:{number}#{label}" if label else f"{path}:{number}"
    return replace(document, name=name, title=blocks.tidy(title) or None if isinstance(title, str) else None)


def _read_stream(stream: BinaryIO, name: str) -> Document:
    with unpacked(stream, name) as inner:
        data = inner.read(limits.MAX_FILE_BYTES + 1)
    limits.check_size(len(data), limits.MAX_FILE_BYTES, "the file")
    document = formats.parse(data, format_suffix(name))
    if not document.text.strip():
        raise InputError("it is blank: there is no text to summarize")
    return replace(document, name=name)
