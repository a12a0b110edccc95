"""Turns corpora into features and labels on disk, once for each corpus and choice of settings."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from nsum.errors import InputError
from nsum.evaluation.protocol import default_words
from nsum.model import Model, arrays
from nsum.model.encode import encode
from nsum.model.features import features
from nsum.model.network import word_runs
from nsum.model.pages import outline
from nsum.model.vocabulary import FIRST_WORD_ROW, Vocabulary
from nsum.training import vectors
from nsum.training.cache import workspace
from nsum.training.config import Config
from nsum.training.labels import word_labels
from nsum.training.lessons import Lesson, Teacher
from nsum.training.sources import Sources, Spool, as_row, corpus_name, is_scored_as_duc
from nsum.training.split import by_corpus
from nsum.training.store import COLUMNS, Store
from nsum.training.tuning import grown_vocabulary, with_kept_judgement

_SAMPLED_WORDS = 1_000


def prepare(
    config: Config,
    sources: Sources,
    start: Model | None,
    entry: Path,
    report: Callable[[str], None],
    on_bad_row: Callable[[InputError], object],
) -> Store:
    """Return the prepared corpus in the cache's folder `entry`, making it first if no other run has.

    `start` is the model to tune. If `config.language` is empty, it is found from the documents.
    """
    if not entry.is_dir():
        with workspace(entry, report) as scratch:
            if not entry.is_dir():  # a run that this one waited for may have made it
                seen = start.fingerprints if start else np.zeros(0, np.uint64)
                spool = Spool(scratch / "examples.jsonl", sources, config, on_bad_row, seen)
                language = config.language or spool.language or (start.language if start else Config().language)
                report(f"preparing {len(spool.training):,} documents to learn from, in {entry}")
                _write_store(replace(config, language=language), sources, start, spool, scratch).rename(entry)
                return Store(entry)
    report(f"using the features prepared in {entry}")
    return Store(entry)


def _write_store(config: Config, sources: Sources, start: Model | None, spool: Spool, scratch: Path) -> Path:
    """Write what a Store reads to a new folder in `scratch`, and return that folder."""
    folder = scratch / "features"
    folder.mkdir()
    if start:
        texts = (example.text for example in spool.examples(spool.training))
        vocabulary, word_vectors = grown_vocabulary(start, texts, config.new_words)
    else:
        vocabulary, word_vectors = vectors.build(config, spool, scratch)
    index = _write_features(config, start, spool, vocabulary, folder)
    words = np.array(vocabulary.spelling)
    seen = np.sort(spool.fingerprints[np.concatenate([spool.training, spool.split.validation])])
    statistics = {"frequencies": vocabulary.frequencies, "spread": vocabulary.spread}
    np.savez(folder / "index.npz", words=words, vectors=word_vectors, fingerprints=seen, **statistics, **index)  # type: ignore[arg-type]
    description = {
        "language": config.language,
        "cross_validates": spool.split.cross_validates,
        "validation": _held_out([spool.split.validation], spool, sources)[0],
        "trials": _held_out(spool.split.trials, spool, sources),
    }
    (folder / "description.json").write_text(json.dumps(description))
    return folder


def _held_out(parts: list[np.ndarray], spool: Spool, sources: Sources) -> list[dict[str, Any]]:
    """For each part, the documents of each corpus and how to score them. A corpus has one budget in all parts."""
    duc = {corpus_name(corpus) for corpus in sources.data + sources.validation if is_scored_as_duc(corpus)}
    protocols = {
        name: {"words": default_words(list(spool.examples(own)), duc=name in duc), "duc": name in duc}
        for name, own in by_corpus(np.concatenate(parts), spool.corpora).items()
    }
    return [
        {
            name: protocols[name] | {"rows": list(map(as_row, spool.examples(own)))}
            for name, own in by_corpus(part, spool.corpora).items()
        }
        for part in parts
    ]


def _write_features(
    config: Config, start: Model | None, spool: Spool, vocabulary: Vocabulary, folder: Path
) -> dict[str, np.ndarray]:
    """Append each lesson's rows to one file a column, and return what is known of each and its numbers of rows."""
    generator = np.random.default_rng(config.seed)
    teacher = Teacher(config, vocabulary, generator)
    sizes: dict[str, list[int]] = {name: [] for name in COLUMNS}
    known = []
    used = np.arange(len(vocabulary)) < FIRST_WORD_ROW
    folds = {document: fold for fold, own in enumerate(spool.split.trials) for document in own}
    examples = tqdm(spool.examples(spool.training), "features", len(spool.training), leave=False, disable=None)
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / f"{name}.bin").open("wb")) for name in COLUMNS}
        for document, example in zip(spool.training, examples, strict=True):
            for copy, lesson in enumerate(teacher.lessons(example)):
                taught = with_kept_judgement(lesson, start) if start else lesson
                rows = _rows(taught, config, vocabulary, generator)
                used[rows["ids"]] = True
                for name, values in rows.items():
                    files[name].write(values.astype(COLUMNS[name][0]).tobytes())
                    sizes[name].append(len(values))
                labelled = example.labels is not None
                known.append((spool.corpora[document], labelled, copy > 0, lesson.chance, folds.get(document, -1)))
    if not known:
        raise InputError("no training document has a sentence")
    names = ("corpora", "labelled", "copies", "chances", "folds")
    index = dict(zip(names, map(np.array, zip(*known, strict=True)), strict=True))
    return index | {"used": used} | {f"{name}_bounds": np.cumsum([0, *sizes[name]]) for name in COLUMNS}


def _rows(
    lesson: Lesson, config: Config, vocabulary: Vocabulary, generator: np.random.Generator
) -> dict[str, np.ndarray]:
    text = encode([lesson.segments], vocabulary)
    layout = outline(arrays, text.roles, text.segment_bounds, config.page_len)
    found = features(arrays, text, layout, *word_runs(arrays, text), vocabulary.rarity)
    sampled = generator.permutation(len(text.ids))[:_SAMPLED_WORDS]
    of_words = word_labels(text, sampled, lesson.references, generator)
    return {
        "ids": text.ids,
        "segments": np.stack([np.diff(text.word_bounds), text.roles], 1),
        "statistics": found.statistics,
        "labels": lesson.labels,
        "sampled_ids": text.ids[sampled],
        "sampled": np.hstack([found.word_statistics[sampled], of_words]),
    }
