"""`nsum summarize`: its flags, and the checks that they fit together."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from nsum._system.atomic import is_stream
from nsum.methods import METHODS
from nsum.options import COUNT, VALUES, Options, Values
from nsum.render import FORMATS

_SETTINGS = ("model", "method", "language", "encoder")
_SHORT_FLAGS = {"sentences": ["-n"], "words": ["-w"], "query": ["-q"]}
_METAVARS = {int: "N", float: "NUMBER", str: "TEXT"}
_SUFFIX_FORMATS = {
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
}
_UNWRITTEN_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip", ".pdf", ".docx", ".csv", ".tsv", ".parquet")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    switch = argparse.BooleanOptionalAction
    parser.usage = "%(prog)s [options] [FILE ...]"
    parser.set_defaults(usage_error=parser.error)
    parser.add_argument("sources", nargs="*", metavar="FILE", help="a file, folder or URL; - or none: standard input")

    length = parser.add_argument_group(
        "length",
        "All that are given hold. With none, it suits the document. If no whole sentence fits, the best is cut.",
    )
    choice = parser.add_argument_group(
        "choice of sentences",
        "--repair goes by what the model has learned, in any language: which lines are junk, and which sentences lean"
        " on the one before them.",
    )
    for option in fields(Options):
        _add_option((length if option.metadata["group"] == "length" else choice).add_argument, option)
    add = choice.add_argument
    add("--method", choices=METHODS, metavar="NAME", help=f"{', '.join(METHODS)} (default: neural)")
    add("--model", metavar="PATH", help="a model from `nsum train` (default: the shipped one)")
    add("--language", metavar="CODE", help="such as de or zh (default: detected for each document)")
    add("--encoder", metavar="NAME", help="for --method bert: a hub name or a folder")

    add = parser.add_argument_group("output").add_argument
    add("-f", "--format", choices=FORMATS, help="default: by the suffix of --output, or else text")
    add("-o", "--output", type=Path, metavar="PATH", help="write here; with --scheduler, a folder")
    add("--highlight", action="store_true", help="print the whole document with the chosen sentences marked")

    add = parser.add_argument_group("many documents").add_argument
    add("--together", action="store_true", help="give one summary of them all, with each sentence's source")
    add("--field", metavar="NAME", help="JSON Lines or CSV field with the text (default: text)")
    add("--id-field", default="id", metavar="NAME", help="field that is copied to the output (default: id)")
    add("--title-field", default="title", metavar="NAME", help="field with the title (default: title)")
    add("-j", "--jobs", type=_parser(COUNT), metavar="N", help="processes to use (default: all cores, when that pays)")
    add("--resume", action="store_true", help="go on with a JSON --output, and redo what failed or changed")
    add("--progress", action=switch, help="show a progress bar (default: in a terminal, if the output goes elsewhere)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://127.0.0.1:8786")


def _add_option(add: Callable[..., object], option: Field[Any]) -> None:
    values: Values = option.metadata["values"]
    flags = [*_SHORT_FLAGS.get(option.name, []), f"--{option.name.replace('_', '-')}"]
    purpose = option.metadata["help"].replace("%", "%%")
    if values.type is bool:
        action = "store_true" if option.default is False else argparse.BooleanOptionalAction
        add(*flags, action=action, default=None, help=purpose)
    else:
        add(*flags, type=_parser(values), metavar=_METAVARS[values.type], help=purpose)


def run(arguments: argparse.Namespace) -> int:
    if arguments.format is None:
        suffix = arguments.output.suffix.lower() if arguments.output else ""
        batch_only = arguments.resume or arguments.scheduler is not None
        arguments.format = _SUFFIX_FORMATS.get(suffix, "json" if batch_only else "text")
    if problem := _conflict(arguments):
        arguments.usage_error(problem)
    # The matrices are too small to gain from more threads, and starting them slows the import of NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # a last search for garbage would take a tenth of a short run

    # These load NumPy, which --help and a mistyped flag need not wait for.
    with _no_search_for_garbage():
        from nsum.batch.items import STDIN, Fields, holds_many
        from nsum.batch.job import Job
        from nsum.batch.together import Together
        from nsum.cli import streaming

    sources = arguments.sources or [STDIN]
    row_fields = Fields(arguments.field, arguments.id_field, arguments.title_field)
    several = arguments.resume or arguments.scheduler is not None or holds_many(sources, row_fields)
    job = (Together if arguments.together else Job)(
        settings=_given(arguments, _SETTINGS),
        options=_given(arguments, VALUES),
        fields=row_fields,
        format=arguments.format,
        many=several and not arguments.together,
        highlight=arguments.highlight,
        color=arguments.output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
    )
    show = arguments.progress
    if show is None:
        show = several and sys.stderr.isatty() and (arguments.output is not None or not sys.stdout.isatty())
    if arguments.scheduler is None:
        return streaming.run_here(job, sources, arguments.output, arguments.jobs, resume=arguments.resume, show=show)
    return streaming.run_remotely(
        job, sources, arguments.output, arguments.scheduler, resume=arguments.resume, show=show
    )


@contextmanager
def _no_search_for_garbage() -> Iterator[None]:
    """What an import makes stays for good, so searching it, now or later, only slows the start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _conflict(arguments: argparse.Namespace) -> str | None:
    output, sources = arguments.output, arguments.sources
    if not sources and (sys.stdin is None or sys.stdin.isatty()):
        return "name a file, a folder or a URL, or pipe text in"
    if arguments.highlight and arguments.format != "text":
        return "--highlight goes with text; --format html always highlights"
    if arguments.together and (arguments.resume or arguments.scheduler is not None):
        return "--together gives one summary on this machine, so --resume and --scheduler do not apply"
    if arguments.together and arguments.per_page:
        return "--per-page is for one document; --together --by-section gives sentences from each"
    if arguments.resume and (output is None or arguments.format != "json"):
        return "--resume needs --output in JSON"
    if arguments.scheduler is not None:
        if not arguments.scheduler.strip():
            return "the address after --scheduler is empty"
        if output is None or arguments.format != "json":
            return "--scheduler writes JSON Lines, and needs a folder as --output"
        if not sources or "-" in sources or (arguments.jobs or 1) > 1:
            return "with --scheduler the cluster's workers do the reading, so standard input and --jobs do not apply"
    elif output is not None:
        if output.is_dir():
            return "--output is a folder; name a file"
        if arguments.resume and is_stream(output):
            return "--resume needs a file as --output"
        if output.suffix.lower() in _UNWRITTEN_SUFFIXES:
            return f"nsum does not write {output.suffix.lower()} files; the formats are {', '.join(FORMATS)}"
    return None


def _given(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _parser(values: Values) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        with suppress(ValueError):
            if values.allows(value := values.type(text)):
                return value
        raise argparse.ArgumentTypeError(f"must be {values.wanted}, got {text!r}")

    return parse
