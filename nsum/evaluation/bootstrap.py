"""Confidence intervals and a paired test, by resampling documents."""

import numpy as np

RESAMPLES = 1000
FEWEST_DOCUMENTS = 10  # with fewer, resampling shows a certainty that is not there


def resampled_means(scores: np.ndarray) -> np.ndarray:
    """Return the means (RESAMPLES, metrics) of `scores` (documents, metrics). Every call draws the same documents."""
    random = np.random.default_rng(0)
    count = len(scores)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    return np.array([times @ scores for times in draws]) / count


def intervals(scores: np.ndarray) -> np.ndarray | None:
    """Return the 95% interval (metrics, 2) of each mean."""
    if len(scores) < FEWEST_DOCUMENTS:
        return None
    return np.percentile(resampled_means(scores), [2.5, 97.5], axis=0).T


def p_values(scores: np.ndarray, others: np.ndarray) -> np.ndarray | None:
    """Return for each metric how often chance alone gives so large a difference, in either direction."""
    if len(scores) < FEWEST_DOCUMENTS:
        return None
    differences = scores - others
    observed = differences.mean(axis=0)
    as_large = np.abs(resampled_means(differences) - observed) >= np.abs(observed) - 1e-12
    return (1 + as_large.sum(axis=0)) / (1 + RESAMPLES)
