"""Times the cold command, --jobs, a book, a PDF and the readers' scaling. Needs the extra `peers` and a POSIX system.

python benchmarks/speed.py CORPUS.jsonl [--pdf FILE ...]
"""

import argparse
import html
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

NSUM = [str(Path(sys.executable).with_name("nsum")), "summarize"]
# A small process starts the command, since a child's peak memory begins at its parent's.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
assert status == 0
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
"""


def command_cost(command: Sequence[object], runs: int) -> tuple[float, float]:
    """Median seconds and peak megabytes."""
    measure = [sys.executable, "-S", "-c", MEASURE, *map(str, command)]
    seconds, megabytes = zip(*(map(float, subprocess.check_output(measure).split()) for _ in range(runs)), strict=True)
    return statistics.median(seconds), max(megabytes)


def call_cost(function: Callable[..., object], *arguments: object, **options: object) -> float:
    """The least processor time of three calls."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        function(*arguments, **options)
        seconds.append(time.process_time() - start)
    return min(seconds)


def book(texts: Sequence[str], words: int) -> str:
    parts = []
    for text in cycle(texts):
        parts.append(text)
        if (words := words - len(text.split())) <= 0:
            break
    return "\n\n".join(parts)


def cold_start() -> None:
    numpy, _ = command_cost([sys.executable, "-c", "import numpy"], 21)
    seconds, megabytes = command_cost([*NSUM, Path(__file__).parent.parent / "examples" / "article.txt"], 21)
    print(f"cold command: {seconds * 1000:.0f} ms, {seconds / numpy:.2f}x importing NumPy, {megabytes:.0f} MB")


def jobs(texts: Sequence[str], folder: Path) -> None:
    articles = folder / "articles.jsonl"
    with articles.open("w") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in islice(cycle(texts), 40_000))
    one, two = (command_cost([*NSUM, articles, "--words", 50, "--jobs", count], 3) for count in (1, 2))
    print(f"40,000 documents: {one[0]:.1f} s and {one[1]:.0f} MB; --jobs 2: {two[0]:.1f} s, {one[0] / two[0]:.2f}x")


def long_book(texts: Sequence[str], folder: Path) -> None:
    import lede

    import nsum

    text = book(texts, 1_000_000)
    (folder / "book.txt").write_text(text, encoding="utf-8")
    for name, value, characters in ("words", 250, 1_500), ("ratio", 0.3, len(text) * 3 // 10):
        ours, theirs = call_cost(nsum.summarize, text, **{name: value}), call_cost(lede.summarize, text, characters)
        _, megabytes = command_cost([*NSUM, folder / "book.txt", f"--{name}", value], 1)
        print(f"a million words, {name} {value}: {ours:.2f} s, {theirs / ours:.1f}x lede's speed, {megabytes:.0f} MB")


def pdf(path: Path) -> None:
    import pypdfium2

    import nsum

    bare = call_cost(lambda: [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)])
    whole = call_cost(lambda: nsum.summarize(nsum.read(path), words=250))
    print(f"{path.name}: read and summarized in {whole:.2f} s, {whole / bare:.2f}x extracting its text")


def reader_scaling(texts: Sequence[str], folder: Path) -> None:
    import docx

    def write(path: Path, lines: list[str]) -> None:
        if path.suffix == ".docx":
            document = docx.Document()
            last = document.add_paragraph()
            for line in lines:
                last.insert_paragraph_before(line)
            return document.save(str(path))
        escaped = list(map(html.escape, lines))
        content = {
            ".html": "<html><body><article><p>" + "</p><p>".join(escaped) + "</p></article></body></html>",
            ".sgml": "<DOC>\n<DOCNO> 1 </DOCNO>\n<TEXT>\n   " + "\n   ".join(escaped) + "\n</TEXT>\n</DOC>",
            ".srt": "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for n, line in enumerate(escaped, 1)),
        }
        path.write_text(content.get(path.suffix, "\n\n".join(lines)), encoding="utf-8")
        return None

    import nsum

    for suffix in ".txt", ".md", ".html", ".docx", ".srt", ".sgml":
        costs, path = [], folder / f"text{suffix}"
        for words in 50_000, 500_000:
            write(path, [line for line in book(texts, words).split("\n") if line.strip() and line.isprintable()])
            costs.append((call_cost(lambda at: nsum.summarize(nsum.read(at)), path), command_cost([*NSUM, path], 1)[1]))
        time_ratio, memory_ratio = (large / small for small, large in zip(*costs, strict=True))
        print(f"10x the text as {suffix}: {time_ratio:.1f}x the time, {memory_ratio:.1f}x the peak memory")


def main() -> None:
    from nsum.corpus import read_corpus

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="news articles, at least a million words of them")
    parser.add_argument("--pdf", nargs="+", type=Path, default=[])
    parser.add_argument("--only", choices=("cold", "jobs", "book", "pdf", "readers"))
    arguments = parser.parse_args()
    texts = [example.text for example in read_corpus(arguments.corpus)]
    with tempfile.TemporaryDirectory() as folder:
        parts = {
            "cold": cold_start,
            "jobs": lambda: jobs(texts, Path(folder)),
            "book": lambda: long_book(texts, Path(folder)),
            "pdf": lambda: list(map(pdf, arguments.pdf)),
            "readers": lambda: reader_scaling(texts, Path(folder)),
        }
        for name in [arguments.only] if arguments.only else parts:
            parts[name]()


if __name__ == "__main__":
    main()
