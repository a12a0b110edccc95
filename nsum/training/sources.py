"""Reads the corpora once, drops repeated documents and finds their language."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nsum.corpus import Example, Fields, Labels, fingerprint, read_corpus, read_fingerprints
from nsum.errors import InputError
from nsum.evaluation.protocol import follows_duc
from nsum.text.language import detect
from nsum.training.config import Config
from nsum.training.split import split_documents

Corpus = Path | tuple[Example, ...]  # the second is for rows that were given in memory

_NOTHING_SEEN = np.zeros(0, np.uint64)


@dataclass(frozen=True)
class Sources:
    data: list[Corpus]
    validation: list[Corpus] = field(default_factory=list)
    exclude: list[Path] = field(default_factory=list)
    fields: Fields = field(default_factory=Fields)

    def paths(self) -> list[Path]:
        return [corpus for corpus in (*self.data, *self.validation, *self.exclude) if isinstance(corpus, Path)]


def corpus_name(corpus: Corpus) -> str:
    """Files such as news.1.jsonl and news.2.jsonl are one corpus."""
    return corpus.absolute().name.partition(".")[0] if isinstance(corpus, Path) else "data"


def is_scored_as_duc(corpus: Corpus) -> bool:
    return isinstance(corpus, Path) and follows_duc(corpus)


def as_row(example: Example) -> list[Any]:
    """What training needs of `example`, for JSON."""
    labels = example.labels and list(asdict(example.labels).values())
    return [example.text, example.summaries, example.title, example.language, labels]


def from_row(row: list[Any]) -> Example:
    text, summaries, title, language, labels = row
    if labels:
        spans, *indices = labels
        labels = Labels(tuple(map(tuple, spans)), *(None if own is None else tuple(own) for own in indices))  # type: ignore[arg-type]
    return Example("", text, tuple(summaries), title, labels=labels, language=language)


class _Row(NamedTuple):
    corpus: str
    held_out: bool
    labelled: bool
    offset: int  # in the spool's file

    def replaces(self, earlier: "_Row") -> bool:
        """Of two rows with one text the first counts, unless only the second has labelled sentences."""
        return self.labelled and not earlier.labelled and self.held_out == earlier.held_out


class Spool:
    """The examples in one seekable file, so that they can be read in any order without being in memory."""

    def __init__(
        self,
        path: Path,
        sources: Sources,
        config: Config,
        on_bad_row: Callable[[InputError], object],
        seen: np.ndarray = _NOTHING_SEEN,
    ) -> None:
        """`seen` has the fingerprints of the documents that the starting model was trained on."""
        self._path = path
        excluded = read_fingerprints(sources.exclude, sources.fields)
        rows: dict[int, _Row] = {}  # by fingerprint
        languages: Counter[str] = Counter()
        with path.open("wb") as file:
            # Validation comes first, so that a document on both sides is dropped from training.
            for held_out, source in [(True, p) for p in sources.validation] + [(False, p) for p in sources.data]:
                for example in read_corpus(source, sources.fields, on_bad_row=on_bad_row):
                    key = fingerprint(example.text)
                    row = _Row(corpus_name(source), held_out, example.labels is not None, file.tell())
                    if key in excluded or (key in rows and not row.replaces(rows[key])):
                        continue
                    languages[example.language or detect(example.text, "")] += key not in rows
                    rows[key] = row
                    file.write(json.dumps(as_row(example)).encode() + b"\n")
        if (found := sum(not row.held_out for row in rows.values())) < 2:
            raise InputError(f"training needs a document to learn from and another to test on, and found {found}")
        self.corpora, given, _, self._offsets = map(np.array, zip(*rows.values(), strict=True))
        self.fingerprints = np.array(list(rows), np.uint64)
        self.language = next((code for code, _ in languages.most_common() if code), None)
        self.split = split_documents(self.corpora, given, np.isin(self.fingerprints, seen), config)
        self.training = self.split.training

    def examples(self, indices: Iterable[int]) -> Iterator[Example]:
        with self._path.open("rb") as file:
            for index in indices:
                file.seek(self._offsets[index])
                yield from_row(json.loads(file.readline()))
