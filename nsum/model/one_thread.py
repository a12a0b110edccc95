"""Linear algebra in pieces so small that BLAS does each on the caller's thread.

A larger piece wakes a pool of threads. Beside another busy process, waiting for them makes a call ten times as slow.
Limiting the pool instead would change the settings of the program around nsum. The sizes are OpenBLAS's, which NumPy's
wheels hold.
"""

from math import isqrt

import numpy as np

LARGEST_SYSTEM = 99  # equations for `np.linalg.solve`
LARGEST_SVD = 25  # rows and columns for `np.linalg.svd`; NumPy 2.0's wakes the pool at 40
_MOST_MULTIPLICATIONS = 430_000  # in one product
_LONGEST_SUM = 10_000
_MOST_QR_CELLS = 8_192
_LANES = 16  # BLAS is fastest on a multiple of so many columns


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """(rows, inner) @ (inner, columns), or @ (inner,)."""
    if right.ndim == 1:
        return product(left, right[:, None])[:, 0]
    inner, columns = right.shape
    if inner > _LONGEST_SUM:
        half = inner // 2
        return product(left[:, :half], right[:half]) + product(left[:, half:], right[half:])
    if left.size * columns <= _MOST_MULTIPLICATIONS:
        return left @ right
    rows, cells = len(left), _MOST_MULTIPLICATIONS // inner
    # BLAS copies both factors of each tile, and square tiles need the fewest copies.
    width = min(columns, max(cells // min(rows, isqrt(cells)) // _LANES, 1) * _LANES)
    height = cells // width
    result = np.empty((rows, columns), np.result_type(left, right))
    for top in range(0, rows, height):
        band, filled = left[top : top + height], result[top : top + height]
        for side in range(0, columns, width):
            np.matmul(band, right[:, side : side + width], out=filled[:, side : side + width])
    return result


def products(lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
    """The `product` of each pair from two stacks of matrices."""
    if lefts[0].size * rights.shape[2] <= _MOST_MULTIPLICATIONS:
        return lefts @ rights
    return np.stack(list(map(product, lefts, rights)))


def orthonormal(columns: np.ndarray) -> np.ndarray:
    """The Q of the QR decomposition of a few long `columns`: that of each block, turned by that of the blocks' Rs."""
    if columns.size <= _MOST_QR_CELLS:
        return np.linalg.qr(columns).Q
    blocks = [np.linalg.qr(block) for block in np.array_split(columns, columns.size * 2 // _MOST_QR_CELLS)]
    turns = np.split(orthonormal(np.concatenate([block.R for block in blocks])), len(blocks))
    return np.concatenate([block.Q @ turn for block, turn in zip(blocks, turns, strict=True)])
