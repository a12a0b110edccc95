"""A JSON Lines output that survives a kill.

Records go to NAME.partial in the order of the input, one for each item, and the file becomes NAME when the run ends.
The whole lines in it therefore say exactly which items are done, and there is no other state to fall out of step.
"""

import json
import os
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from nsum.batch.items import Item
from nsum.batch.job import Job
from nsum.errors import InputError
from nsum.readers.sources import is_url
from nsum.render.text import one_line

_RECORD_START = b'{"name": '
_RECHECKED = 8  # documents at each end of the finished part


@dataclass
class Tally:
    """How many documents an output holds."""

    documents: int = 0
    errors: int = 0


def partial_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial")


@contextmanager
def resumable(path: Path, job: Job, items: Iterator[Item], tally: Tally, *, resume: bool) -> Iterator[BinaryIO]:
    """Yield the file to append to. With `resume`, the items it already holds are taken off `items` and counted."""
    path = path.resolve()
    partial = partial_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("a+b") as file:
        _lock(file, partial)
        try:
            if file.tell():
                if not resume:
                    raise InputError(f"{partial} holds an unfinished run; add --resume to go on, or delete it")
                file.seek(0)
                file.truncate(_skip_finished(file, job, items, tally))
            elif path.exists():
                shutil.copymode(path, partial)
                if resume:
                    with path.open("rb") as finished:
                        size = _skip_finished(finished, job, items, tally)
                        finished.seek(0)
                        shutil.copyfileobj(finished, file)
                    file.truncate(size)
            yield file
            file.flush()
            os.fsync(file.fileno())
        except BaseException:
            if not file.seek(0, os.SEEK_END):
                file.close()
                partial.unlink()
            raise
    if tally.errors == tally.documents and path.exists():  # a mistyped input must not cost the earlier results
        partial.unlink()
    else:
        partial.replace(path)


def _lock(file: BinaryIO, path: Path) -> None:
    if hasattr(os, "lockf"):
        position = file.tell()
        file.seek(0)  # the lock reaches from here to any later end
        try:
            os.lockf(file.fileno(), os.F_TLOCK, 0)
        except (BlockingIOError, PermissionError) as error:
            raise InputError(f"another run is writing {path}") from error
        file.seek(position)


def _skip_finished(file: BinaryIO, job: Job, items: Iterator[Item], tally: Tally) -> int:
    """Match the records in `file` with the first of `items`, and return the size of its whole lines."""
    first: list[tuple[Item, dict[str, Any]]] = []
    last: deque[tuple[Item, dict[str, Any]]] = deque(maxlen=_RECHECKED)
    size = 0
    for line in file:
        if not line.endswith(b"\n") and _RECORD_START.startswith(line[: len(_RECORD_START)]):
            break  # cut short by the kill
        record = _parse(line)
        if record is None:
            raise _cannot_resume(file, f"line {tally.documents + 1} is not a record of nsum's")
        item = next(items, None)
        if item is None or item.name != record["name"]:
            raise _cannot_resume(file, f"it has {record['name']} where the input has {item.name if item else 'ended'}")
        if "error" in record:
            tally.errors += 1
        elif not is_url(item.path):  # a web page may have changed since
            (first if len(first) < _RECHECKED else last).append((item, record))
        tally.documents += 1
        size += len(line)
    # Summaries are repeatable, so doing a few again shows changed options, another model or shifted rows.
    for item, record in [*first, *last]:
        again = json.loads(job.run([item]).output)
        if any(again.get(key) != record.get(key) for key in ("id", "text")):
            raise _cannot_resume(file, f"{item.name} now gives another summary, so input, options or model changed")
    return size


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        return json.loads(line) if line.startswith(_RECORD_START) else None
    except ValueError:
        return None


def _cannot_resume(file: BinaryIO, cause: str) -> InputError:
    remedy = "repeat the first command, or delete the file to start anew"
    return InputError(one_line(f"cannot resume {file.name}: {cause}; {remedy}"))
