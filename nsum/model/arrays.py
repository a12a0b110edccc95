"""`backend.Backend` for NumPy.

On a news article a NumPy call costs more than its work, so these take short cuts when there is only one run.
"""

from collections.abc import Sequence
from itertools import pairwise, repeat

import numpy as np

from nsum.model.backend import Array
from nsum.model.one_thread import product, products

concatenate = np.concatenate
exp, log, tanh = np.exp, np.log, np.tanh
maximum, minimum = np.maximum, np.minimum

_TRUE = np.ones(1, bool)
_CACHED_ROWS, _BLOCK_RUNS = 8192, 128
_MOST_COPIED_ROWS = 30_000  # by `look_up`; below that, copying them once is quicker


def run_sums(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Add up the rows of `values` (items, columns) from each of `starts` to the next."""
    if values.flags.c_contiguous and values.shape[1] % 2 == 0:
        # reduceat pays by the column, and a complex number carries two.
        pairs = values.view(np.complex64 if values.itemsize == 4 else np.complex128)
        return np.add.reduceat(pairs, starts).view(values.dtype)
    return np.add.reduceat(values, starts)


class Runs:
    __slots__ = ("_bounds", "_divisors", "_single", "sizes", "starts")

    def __init__(self, bounds: Array, items: Array) -> None:
        self._bounds, self.starts, self._single = bounds, bounds[:-1], len(bounds) == 2
        self.sizes = bounds[1:] if self._single else bounds[1:] - self.starts
        sizes = self.sizes.astype(np.float32)
        self._divisors = sizes.reshape(()) if self._single else sizes[:, None]

    def mean(self, values: Array) -> Array:
        if len(values) > _CACHED_ROWS and not self._single:
            # reduceat walks down each column in turn, so its rows must stay in the processor's cache.
            blocks = [
                self._bounds[first : first + _BLOCK_RUNS + 1] for first in range(0, len(self.starts), _BLOCK_RUNS)
            ]
            sums = [run_sums(values[block[0] : block[-1]], block[:-1] - block[0]) for block in blocks]
            return np.concatenate(sums) / self._divisors
        return run_sums(np.asarray(values), self.starts) / self._divisors

    def spread(self, values: Array) -> Array:
        return values if self._single else values.repeat(self.sizes, 0)

    def repeat(self, values: Array) -> Array:
        return values.repeat(self.sizes, 0)

    def lengths(self) -> Array:
        return self._divisors if self._single else self._divisors.repeat(self.sizes)

    def neighbours(self, values: Array) -> tuple[Array, Array]:
        if self._single:
            padded = np.concatenate([values[:1], values, values[-1:]])
            return padded[:-2], padded[2:]
        index, lasts = indices(values), self._bounds[1:] - 1
        before, after = index - 1, index + 1
        before[self.starts], after[lasts] = self.starts, lasts
        return values.take(before, 0), values.take(after, 0)

    def places(self, index: Array) -> Array:
        return index if self._single else index - self.starts.repeat(self.sizes)

    def apart(self, keys: Array) -> Array:
        return keys if self._single else keys + (np.arange(len(self.sizes)) * 257 << 32).repeat(self.sizes)

    def split_at(self, opens: Array) -> "Runs":
        opens = np.concatenate([opens, _TRUE])
        opens[self.starts] = True
        bounds = opens.nonzero()[0]
        return self if len(bounds) == len(self._bounds) else Runs(bounds, opens)

    def split_every(self, length: int, places: Array) -> "Runs":
        return self if len(places) <= length else self.split_at(places % length == 0)

    def matmul(self, values: Array, weights: Array) -> Array:
        # Run by run, since BLAS rounds by the shape and a document's scores must not depend on its batch.
        if self._single:
            return product(values, weights if weights.ndim == 2 else weights[0])
        parts = [values[start:end] for start, end in pairwise(self._bounds.tolist())]
        return np.concatenate(list(map(product, parts, repeat(weights) if weights.ndim == 2 else weights)))


runs = Runs


def indices(values: Array) -> Array:
    return np.arange(len(values))


def floats(values: Array) -> Array:
    return values.astype(np.float32)


def rows(values: Sequence[Array], width: int) -> Array:
    return np.concatenate(values, None, dtype=np.float32).reshape(-1, width)


class _Rows:
    """Rows of a table that are copied only a slice at a time, so that they are in the cache when they are used."""

    def __init__(self, table: np.ndarray, at: np.ndarray) -> None:
        self._table, self._at, self.size, self.dtype = table, at, len(at) * table.shape[1], table.dtype

    def __len__(self) -> int:
        return len(self._at)

    def __getitem__(self, rows: slice) -> np.ndarray:
        return self._table.take(self._at[rows], 0)

    def __array__(self, dtype: object = None, copy: object = None) -> np.ndarray:
        return self[:]


def look_up(table: Array, at: Array) -> Array:
    return _Rows(table, at) if len(at) > _MOST_COPIED_ROWS else table.take(at, 0)


def take(values: Array, at: Array) -> Array:
    if values.flags.c_contiguous:
        return values.take(at, 0)
    # NumPy's take would copy all of such `values` first, however few rows are wanted.
    return values.T.take(at, 1).T if values.flags.f_contiguous else values[at]


def owners(sizes: Array) -> Array:
    return np.arange(len(sizes)).repeat(sizes)


def summed(values: Array, at: Array, size: Array) -> Array:
    sums = np.zeros(size, np.float32)
    np.add.at(sums, at, values)
    return sums


def row_products(left: Array, right: Array) -> Array:
    return product(left, right.T) if left.ndim == 2 else products(left, right.mT)


def grouped(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the stable order of int64 `keys`, and the bounds of its runs of equal keys.

    Only so many low bits of a key count as leave room for the index in 64.
    """
    bits = len(keys).bit_length()
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()  # several times faster than a stable argsort
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    return order, np.concatenate([_TRUE[: len(keys)], packed[1:] != packed[:-1], _TRUE]).nonzero()[0]


def occurrences(keys: Array) -> tuple[Array, Array, Array, Array]:
    order, bounds = grouped(keys)
    starts, ends = bounds[:-1], bounds[1:]
    firsts, counts = order.take(starts), ends - starts
    group, previous = np.empty_like(order), np.empty_like(order)
    group[order] = owners(counts)
    previous[order[1:]] = order[:-1]
    previous[firsts] = -1
    return firsts.take(group), previous, order.take(ends - 1).take(group), floats(counts).take(group)
