"""The few array operations that NumPy and torch spell differently.

`features`, `page` and `score` use only these, operators and indexing, so one copy of the arithmetic serves prediction
(with this module) and training and export (with `nsum.tensors`, which has the same names).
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

    __slots__ = ("bounds", "sizes", "starts")

    def __init__(self, bounds: Array, items: Array) -> None:
        """`bounds` (runs + 1,) is where each run starts, then the number of items. `items` is any array that long."""
        self.bounds, self.starts = bounds, bounds[:-1]
        self.sizes = bounds[1:] - self.starts

    def sum(self, values: Array) -> Array:
        """(items, ...) -> (runs, ...)"""
        if values.ndim == 2 and values.shape[1] % 2 == 0 and values.flags.c_contiguous and values.dtype == np.float32:
            # reduceat pays by the column, and a complex number carries two.
            return np.add.reduceat(values.view(np.complex64), self.starts).view(np.float32)
        return np.add.reduceat(values, self.starts)

    def mean(self, values: Array) -> Array:
        """(items, columns) -> (runs, columns)"""
        return self.sum(values) / self.sizes.astype(np.float32)[:, None]

    def spread(self, values: Array) -> Array:
        """(runs, ...) -> (items, ...), or a shape that broadcasts to it."""
        return values if len(values) == 1 else values.repeat(self.sizes, 0)

    def matmul(self, values: Array, weights: Array) -> Array:
        """(items, a) @ (a, b), or @ (runs, a, b) for a matrix a run.

        Run by run, since BLAS rounds by the shape and a document's scores must not depend on its batch.
        """
        if len(self.starts) == 1:
            return values @ (weights if weights.ndim == 2 else weights[0])
        product = np.empty((len(values), weights.shape[-1]), np.float32)
        for run, (start, end) in enumerate(pairwise(self.bounds.tolist())):
            np.matmul(values[start:end], weights if weights.ndim == 2 else weights[run], out=product[start:end])
        return product


def indices(values: Array) -> Array:
    """0, 1, 2, ... for each row of `values`."""
    return np.arange(len(values))


def floats(values: Array) -> Array:
    return values.astype(np.float32)


def columns(values: Sequence[Array]) -> Array:
    """Put arrays (rows,) side by side, as floats."""
    return np.array(values, np.float32).T


def take(values: Array, rows: Array) -> Array:
    return values.take(rows, 0)


def where(mask: Array) -> Array:
    """The indices at which `mask` holds."""
    return mask.nonzero()[0]


def occurrences(keys: Array) -> tuple[Array, Array, Array, Array]:
    """For each key: the index of its first, previous and last occurrence, and their number.

    A first occurrence has previous -1. The keys' bits and the bits of their number must total under 64.
    """
    bits = len(keys).bit_length()
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()  # several times faster than a stable argsort
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    changes = np.ones(len(keys) + 1, bool)
    np.not_equal(packed[1:], packed[:-1], out=changes[1:-1])
    bounds = changes.nonzero()[0]
    starts, ends = bounds[:-1], bounds[1:]
    firsts, counts = order.take(starts), ends - starts
    group, previous = packed, np.empty_like(order)
    group[order] = np.arange(len(starts)).repeat(counts)
    previous[order[1:]] = order[:-1]
    previous[firsts] = -1
    return firsts.take(group), previous, order.take(ends - 1).take(group), counts.take(group)


def any_of(groups: Array, mask: Array) -> Array:
    """For each item, whether `mask` holds for any item of its group. Groups are numbered below len(groups)."""
    found = np.zeros(len(groups), bool)
    found[groups[mask]] = True
    return found.take(groups)
