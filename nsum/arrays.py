"""The few array operations that NumPy and torch spell differently.

`features`, `page` and `score` use only these, operators and indexing, so one copy of the arithmetic serves prediction
(with this module) and training and export (with `nsum.tensors`, which has the same names). On a news article a NumPy
call costs more than its work, so these take short cuts when there is only one run.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

Array = Any  # a NumPy array or a torch tensor
Backend = Any  # this module or nsum.tensors

concatenate = np.concatenate
exp, log, tanh = np.exp, np.log, np.tanh
maximum, minimum = np.maximum, np.minimum


class Runs:
    """Consecutive, non-empty runs of items, such as the words of each sentence."""

    __slots__ = ("_single", "bounds", "sizes", "starts", "weights")

    def __init__(self, bounds: Array, items: Array) -> None:
        """`bounds` (runs + 1,) is where each run starts, then the number of items. `items` is any array that long."""
        self.bounds, self.starts = bounds, bounds[:-1]
        self.sizes = bounds[1:] - self.starts
        self.weights = self.sizes.astype(np.float32)[:, None]  # the sizes again, as a column of floats
        self._single = len(bounds) == 2

    def mean(self, values: Array) -> Array:
        """(items, columns) -> (runs, columns)"""
        if values.flags.c_contiguous and values.shape[1] % 2 == 0:
            # reduceat pays by the column, and a complex number carries two.
            return np.add.reduceat(values.view(np.complex64), self.starts).view(np.float32) / self.weights
        return np.add.reduceat(values, self.starts) / self.weights

    def spread(self, values: Array) -> Array:
        """(runs, ...) -> (items, ...), or a shape that broadcasts to it."""
        return values if self._single else values.repeat(self.sizes, 0)

    def repeat(self, values: Array) -> Array:
        """(runs, ...) -> (items, ...)"""
        return values.repeat(self.sizes, 0)

    def places(self, index: Array) -> Array:
        """Each item's place in its run, given `index`, which is 0, 1, 2, ... for the items."""
        return index if self._single else index - self.starts.repeat(self.sizes)

    def apart(self, keys: Array) -> Array:
        """Make `keys`, which are below 2 ** 32, differ between runs."""
        return keys if self._single else keys + (np.arange(len(self.sizes)) << 32).repeat(self.sizes)

    def matmul(self, values: Array, weights: Array) -> Array:
        """(items, a) @ (a, b), or @ (runs, a, b) for a matrix a run.

        Run by run, since BLAS rounds by the shape and a document's scores must not depend on its batch.
        """
        if self._single:
            return values @ (weights if weights.ndim == 2 else weights[0])
        product = np.empty((len(values), weights.shape[-1]), np.float32)
        for run, (start, end) in enumerate(pairwise(self.bounds.tolist())):
            np.matmul(values[start:end], weights if weights.ndim == 2 else weights[run], out=product[start:end])
        return product


def runs_from(opens: Array) -> Runs:
    """The runs that begin where `opens` holds, as it does for the first item."""
    return Runs(np.concatenate([opens, _TRUE]).nonzero()[0], opens)


_TRUE = np.ones(1, bool)


def indices(values: Array) -> Array:
    """0, 1, 2, ... for each row of `values`."""
    return np.arange(len(values))


def floats(values: Array) -> Array:
    return values.astype(np.float32)


def rows(values: Sequence[Array]) -> Array:
    """Stack arrays (items,) or (some, items) into one array of floats (all, items)."""
    return np.concatenate(values, None, dtype=np.float32).reshape(-1, values[0].shape[-1])


def take(values: Array, at: Array) -> Array:
    return values.take(at, 0)


def occurrences(keys: Array) -> tuple[Array, Array]:
    """For each key, the index of its first and last occurrence and their number (3, keys), and of the previous or -1.

    Only so many low bits of a key count as leave room for the index in 64.
    """
    size = len(keys)
    bits = size.bit_length()
    packed = keys << bits
    packed |= np.arange(size)
    packed.sort()  # several times faster than a stable argsort
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    bounds = np.concatenate([_TRUE, packed[1:] != packed[:-1], _TRUE]).nonzero()[0]
    starts, ends = bounds[:-1], bounds[1:]
    groups = np.empty((3, len(starts)), np.int64)
    firsts = order.take(starts, out=groups[0], mode="clip")
    order.take(ends - 1, out=groups[1], mode="clip")
    np.subtract(ends, starts, out=groups[2])
    packed.fill(0)
    packed[starts[1:]] = 1
    group = np.empty_like(order)
    group[order] = packed.cumsum(out=packed)
    previous = packed
    previous[order[1:]] = order[:-1]
    previous[firsts] = -1
    return groups.take(group, 1), previous
