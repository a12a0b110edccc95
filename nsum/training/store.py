"""Prepared features on disk, and batches drawn from them."""

import json
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from nsum.corpus import Example
from nsum.model.features import statistic_names
from nsum.model.vocabulary import FIRST_WORD_ROW, Vocabulary
from nsum.training.config import Config
from nsum.training.labels import LABELS
from nsum.training.sources import from_row

_STATISTICS, _WORD_STATISTICS = map(len, statistic_names())
# One file each: the type and shape of a row.
COLUMNS: dict[str, tuple[type, tuple[int, ...]]] = {
    "ids": (np.int32, ()),  # a row a word
    "segments": (np.int32, (2,)),  # its number of words, and its role
    "statistics": (np.float16, (_STATISTICS,)),
    "labels": (np.float16, (len(LABELS),)),
    "sampled_ids": (np.int32, ()),  # a row for some of the words
    "sampled": (np.float16, (_WORD_STATISTICS + 3,)),  # statistics, then labels
}
WORDS_A_DOCUMENT = 128  # that a step's word loss looks at
_LABELLED_BALANCE = 0.4  # as `balance`, but milder, since each labelled document is drawn many times anyway
# Labelled documents are few. Drawn often all through a run they are learned by heart, so they fill only its end.
_LATE, _EARLY_SHARE = 0.85, 0.06  # the progress at which that begins, and the part of their share that they have before


class Validation(NamedTuple):
    examples: list[Example]
    words: int
    duc: bool


class Batch(NamedTuple):
    ids: Tensor
    segments: Tensor
    statistics: Tensor
    labels: Tensor
    sampled_ids: Tensor
    sampled: Tensor
    segment_bounds: Tensor
    labelled: Tensor  # (documents,) its labels are a reader's, and not drawn from references


class Store:
    """Maps a prepared folder into memory, so a corpus may be larger than the memory.

    `vocabulary`, `vectors` and the batches have only the words that occur. The other vectors would not change, and with
    a small corpus they would take half of a step's time.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with np.load(folder / "index.npz") as index:
            self.whole_vocabulary = Vocabulary(index["words"].item(), index["frequencies"], index["spread"])
            self._whole_vectors, self._used = index["vectors"], index["used"]
            self.fingerprints, self.corpora = index["fingerprints"], index["corpora"]
            self.labelled, self.copies, self.chances = index["labelled"], index["copies"], index["chances"]
            self.folds = index["folds"]  # the trial that leaves each document out, or -1
            self._bounds = {name: index[f"{name}_bounds"] for name in COLUMNS}
        self.vocabulary, self.vectors = _only(self.whole_vocabulary, self._used), self._whole_vectors[self._used]
        self._rows = self._used.cumsum() - 1
        self._columns = {
            name: np.asarray(np.memmap(folder / f"{name}.bin", kind, "r")).reshape(-1, *shape)
            for name, (kind, shape) in COLUMNS.items()
        }
        description = json.loads((folder / "description.json").read_text())
        self.language: str = description["language"]
        self.validation = _held_out(description["validation"])  # picks the epoch, unless it is empty
        self.trials = list(map(_held_out, description["trials"]))  # give the verdict
        self.cross_validates: bool = description["cross_validates"]  # the trials are folds of the training documents

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Store, (self.folder,)

    def whole_vectors(self, trained: np.ndarray) -> np.ndarray:
        """The vectors of `whole_vocabulary`, given those of `vocabulary`."""
        vectors = self._whole_vectors.astype(np.float16).astype(np.float32)  # as the model's file keeps them
        vectors[self._used] = trained
        return vectors

    def judges(self) -> bool:
        """Whether the corpus labels both junk and sentences that lean."""
        labels = self._columns["labels"]
        return all(bool((labels[:, LABELS.index(name)] > 0).any()) for name in ("junk", "leans"))

    def sample_statistics(self) -> np.ndarray:
        statistics = self._columns["statistics"]
        return statistics[:: len(statistics) // 100_000 + 1].astype(np.float32)

    def batch(self, documents: np.ndarray, generator: np.random.Generator) -> Batch:
        parts = {
            name: [column[self._bounds[name][index] : self._bounds[name][index + 1]] for index in documents]
            for name, column in self._columns.items()
        }
        picks = [generator.integers(len(ids), size=WORDS_A_DOCUMENT) for ids in parts["sampled_ids"]]
        for name in ("sampled_ids", "sampled"):
            parts[name] = [rows[pick] for rows, pick in zip(parts[name], picks, strict=True)]
        for name in ("ids", "sampled_ids"):
            parts[name] = [self._rows[ids] for ids in parts[name]]
        joined = [torch.from_numpy(np.concatenate(rows)) for rows in parts.values()]
        bounds = torch.tensor([0, *map(len, parts["segments"])]).cumsum(0)
        columns = [rows.float() if rows.is_floating_point() else rows.long() for rows in joined]
        return Batch(*columns, bounds, torch.from_numpy(self.labelled[documents]))  # type: ignore[call-arg]


def _only(vocabulary: Vocabulary, rows: np.ndarray) -> Vocabulary:
    kept = rows[FIRST_WORD_ROW:]
    return Vocabulary(" ".join(compress(vocabulary.words, kept)), vocabulary.frequencies[kept], vocabulary.spread[kept])


def _held_out(corpora: dict[str, Any]) -> dict[str, Validation]:
    return {
        name: Validation(list(map(from_row, own["rows"])), own["words"], own["duc"]) for name, own in corpora.items()
    }


class Batches(Dataset[Batch]):
    """One epoch's batches. Each depends only on the seed, the epoch and its index, so a resumed run repeats exactly."""

    def __init__(self, store: Store, config: Config, epoch: int, fold: int | None = None) -> None:
        """The documents of `fold` are left out."""
        self._store, self._config, self._epoch = store, config, epoch
        self._documents = (store.folds != fold).nonzero()[0]
        chances, labelled = _chances(store, config)[self._documents], store.labelled[self._documents]
        share = max(config.labelled_share, labelled.mean())
        self._early, self._late = (_cumulative(chances, labelled, own) for own in (_EARLY_SHARE * share, share))

    def __len__(self) -> int:
        return max(len(self._documents) // self._config.batch_size, 10)

    def __getitem__(self, index: int) -> Batch:
        generator = np.random.default_rng([self._config.seed, self._epoch, index])
        late = self._epoch + index / len(self) >= _LATE * self._config.epochs
        drawn = (self._late if late else self._early).searchsorted(generator.random(self._config.batch_size))
        return self._store.batch(self._documents[drawn], generator)


def is_mixed(labelled: np.ndarray) -> bool:
    """Whether some of the documents have labelled sentences and others only references."""
    return bool(labelled.any() and not labelled.all())


def _chances(store: Store, config: Config) -> np.ndarray:
    """How likely each document is to be drawn, in proportion to the others with its kind of label."""
    _, corpus, sizes = np.unique(store.corpora, return_inverse=True, return_counts=True)
    balance = np.where(store.labelled, min(_LABELLED_BALANCE, config.balance), config.balance)
    return sizes[corpus] ** -balance.astype(float) * store.chances


def _cumulative(chances: np.ndarray, labelled: np.ndarray, share: float) -> np.ndarray:
    """Running sums up to 1, in which the labelled documents have `share` if there are others too."""
    if is_mixed(labelled):
        chances = chances * np.where(labelled, share / chances[labelled].sum(), (1 - share) / chances[~labelled].sum())
    sums = chances.cumsum()
    return sums / sums[-1]
