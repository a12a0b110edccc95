"""Latent semantic analysis (Steinberger and Ježek, 2004): a sentence's length in the space of the main topics."""

import numpy as np

from nsum.methods.terms import SHORT, Terms

TOPICS = 3
_SPARE_TOPICS = 9  # iterating on more than are needed makes those converge sooner
_ROUNDS = 8


def score(terms: Terms) -> np.ndarray:
    present = (terms.spread() > 1)[terms.term].astype(float)  # a term of one sentence belongs to no topic
    strengths, topics = np.linalg.eigh(terms.products(present)) if terms.sentences <= SHORT else _main(terms, present)
    # Topics that tie with the last are kept too: a choice among them would be arbitrary.
    kept = strengths >= max(strengths[-TOPICS:][0], 1e-6) * (1 - 1e-9)
    return np.sqrt(np.round(topics[:, kept] ** 2 @ strengths[kept], 12))


def _main(terms: Terms, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The largest squared singular values, ascending, and their sentence vectors, by seeded subspace iteration."""
    matrix = terms.sparse(present)
    transposed = matrix.T
    basis = np.random.default_rng(0).standard_normal((terms.sentences, TOPICS + _SPARE_TOPICS))
    for _ in range(_ROUNDS):
        basis, _ = np.linalg.qr(matrix @ (transposed @ (matrix @ (transposed @ basis))))
    projected = transposed @ basis
    strengths, rotation = np.linalg.eigh(projected.T @ projected)
    return strengths, basis @ rotation
