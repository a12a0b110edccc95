"""PageRank on a weighted, undirected graph of sentences. A sentence does not vote for itself."""

from collections.abc import Callable

import numpy as np

DAMPING = 0.85
_NO_WEIGHT = 1e-7  # rounding leaves a sentence without neighbours a little more than nothing
_TOLERANCE = 1e-5
_MOST_STEPS = 100


def rank_matrix(weights: np.ndarray) -> np.ndarray:
    """Solve for the ranks, given all `weights` (sentences, sentences). It overwrites them."""
    np.fill_diagonal(weights, 0)
    weights *= -DAMPING * _shares(weights.sum(axis=0))
    np.fill_diagonal(weights, 1)
    return np.linalg.solve(weights, np.full(len(weights), 1 - DAMPING))


def rank_product(product: Callable[[np.ndarray], np.ndarray], diagonal: np.ndarray) -> np.ndarray:
    """Iterate to the ranks, given only the weights' `product` with a vector and their diagonal."""
    degrees = product(np.ones(len(diagonal))) - diagonal
    shares = _shares(degrees)
    # Ranks are nearly proportional to degrees, and a start with the right sum converges much sooner.
    ranks = 1 - DAMPING + DAMPING * degrees * np.count_nonzero(shares) / max(degrees.sum(), _NO_WEIGHT)
    for _ in range(_MOST_STEPS):
        votes = ranks * shares
        ranks, before = 1 - DAMPING + DAMPING * (product(votes) - diagonal * votes), ranks
        if np.abs(ranks - before).max() < _TOLERANCE:
            break
    return ranks


def _shares(degrees: np.ndarray) -> np.ndarray:
    return (degrees > _NO_WEIGHT) / np.maximum(degrees, _NO_WEIGHT)
