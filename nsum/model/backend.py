"""The array operations that the model's arithmetic may use, beside operators and indexing.

`arrays` has them for NumPy, to predict, and `tensors` for torch, to train and export. So the arithmetic stands once.
"""

from collections.abc import Sequence
from typing import Any, Protocol, Self

Array = Any  # a NumPy array or a torch tensor; the two share no type


class Runs(Protocol):
    """Consecutive, non-empty runs of items, such as the words of each sentence."""

    starts: Array  # (runs,)
    sizes: Array  # (runs,)

    def mean(self, values: Array) -> Array:
        """(items, columns) -> (runs, columns)"""

    def repeat(self, values: Array) -> Array:
        """(runs, ...) -> (items, ...)"""

    def spread(self, values: Array) -> Array:
        """As `repeat`, or in a shape that broadcasts to it."""

    def lengths(self) -> Array:
        """The size of each item's run as a float, in a shape that broadcasts to (items,)."""

    def neighbours(self, values: Array) -> tuple[Array, Array]:
        """The row before and the row after each row of `values`; at the end of a run, the row itself."""

    def places(self, index: Array) -> Array:
        """Each item's place in its run, given `index`, which is 0, 1, 2, ... for the items."""

    def apart(self, keys: Array) -> Array:
        """Make `keys` (..., items), which are below 257 * 2 ** 32, differ between runs."""

    def split_at(self, opens: Array) -> Self:
        """These runs, with a new one wherever `opens` (items,) holds."""

    def split_every(self, length: int, places: Array) -> Self:
        """These runs, cut into runs of at most `length`."""

    def matmul(self, values: Array, weights: Array) -> Array:
        """(items, a) @ (a, b), or @ (runs, a, b) for a matrix for each run."""


class Backend(Protocol):
    """The module `arrays` or `tensors`."""

    def runs(self, bounds: Array, items: Array) -> Runs:
        """`bounds` (runs + 1,) is where each run starts, then the number of items. `items` is any array that long."""

    def indices(self, values: Array) -> Array:
        """0, 1, 2, ... for each row of `values`."""

    def rows(self, values: Sequence[Array], width: int) -> Array:
        """Lay arrays of any type and shape end to end, as rows of `width` floats."""

    def take(self, values: Array, at: Array) -> Array:
        """The rows of `values` that `at` names."""

    def look_up(self, table: Array, at: Array) -> Array:
        """As `take`, for a result that only goes to `Runs.mean` and `Runs.matmul`."""

    def owners(self, sizes: Array) -> Array:
        """0 for each of the first `sizes[0]` items, 1 for the next `sizes[1]`, and so on. No size is 0."""

    def summed(self, values: Array, at: Array, size: Array) -> Array:
        """`size` floats, each the sum of the `values` whose entry in `at` names it."""

    def row_products(self, left: Array, right: Array) -> Array:
        """Each row of `left` times each row of `right`, both (..., rows, columns): (..., rows, rows)."""

    def occurrences(self, keys: Array) -> tuple[Array, Array, Array, Array]:
        """For each key: the index of its first, previous (or -1) and last occurrence, and their number as a float."""

    def floats(self, values: Array) -> Array: ...
    def concatenate(self, values: list[Array], axis: int = 0, /) -> Array: ...
    def maximum(self, values: Array, least: Array, /) -> Array: ...
    def minimum(self, values: Array, most: Array, /) -> Array: ...
    def exp(self, values: Array, /) -> Array: ...
    def log(self, values: Array, /) -> Array: ...
    def tanh(self, values: Array, /) -> Array: ...
