"""Corpora with one document a row: JSON Lines, CSV and TSV."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nsum.corpus.example import Example, Fields, Query
from nsum.errors import InputError
from nsum.readers.records import Record, lookup, read_records, row_error

TEXT_NAMES = ("text", "article", "document", "body", "content", "dialogue")
SUMMARY_NAMES = ("summaries", "summary", "highlights", "abstract", "references", "reference", "target")


def read_rows(path: Path, fields: Fields) -> Iterator[Example | InputError]:
    """Yield each row. One that lacks only its summary is yielded as well, just after the error that says so."""
    text_names = [fields.text] if fields.text else TEXT_NAMES
    summary_names = [fields.summary] if fields.summary else SUMMARY_NAMES
    for number, row in read_records(path, fields=[*text_names, *summary_names]):
        if isinstance(row, InputError):
            yield row
            continue
        try:
            text = "\n".join(texts_of(row, text_names, "--text-field"))
        except InputError as error:
            yield row_error(path, number, str(error))
            continue
        try:
            summaries, queries = texts_of(row, summary_names, "--summary-field"), _queries(row)
        except InputError as error:
            yield row_error(path, number, str(error))
            summaries, queries = (), ()
        identifier = label_of(row, fields.id or "id") or f"{path.name}:{number}"
        yield Example(identifier, text, summaries, label_of(row, fields.title or "title"), queries)


def texts_of(row: Record, names: Sequence[str], flag: str | None = None) -> tuple[str, ...]:
    """Return the text, or list of texts, in the first of `names` that the row has."""
    for name in names:
        if (value := lookup(row, name)) is not None:
            break
    else:
        found = ", ".join(repr(key[:30]) for key, value in list(row.items())[:12] if value is not None)
        wanted = " or ".join(map(repr, names[:2]))
        raise InputError(f"no {wanted} field{f' (name another with {flag})' if flag else ''}; found {found or 'none'}")
    values = value if isinstance(value, list) else [value]
    for item in values:
        if not isinstance(item, str):
            raise InputError(f"{name!r} holds a {type(item).__name__}, not text")
    if not (texts := tuple(filter(None, map(_tidy, values)))):
        raise InputError(f"{name!r} is blank")
    return texts


def label_of(row: Record, name: str) -> str | None:
    value = lookup(row, name)
    return " ".join(_tidy(str(value)).split()) or None if isinstance(value, str | int | float) else None


def _tidy(text: str) -> str:
    if not text.isascii():
        text = text.encode(errors="replace").decode()  # JSON can hold half a surrogate pair, which no file can
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _queries(row: Record) -> tuple[Query, ...]:
    queries: Any = lookup(row, "queries")
    if not isinstance(queries, list) or not all(isinstance(query, dict) for query in queries):
        return ()  # some other column of that name
    try:
        return tuple(Query(" ".join(texts_of(query, ["query"])), texts_of(query, SUMMARY_NAMES)) for query in queries)
    except InputError as error:
        raise InputError(f"in 'queries': {error}") from error
