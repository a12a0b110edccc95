"""Latent semantic analysis (Steinberger and Ježek, 2004): a sentence's length in the space of the main topics."""

import numpy as np

from nsum.methods.terms import SHORT, Terms

TOPICS = 3
_SPARE_TOPICS = 9  # iterating on more than are needed makes those converge sooner
_ROUNDS = 8
_EXACT = 70  # up to so many sentences, finding every topic is faster than iterating


def score(terms: Terms) -> np.ndarray:
    present = (terms.spread() > 1)[terms.term].astype(float)  # a term of one sentence belongs to no topic
    strengths, topics = np.linalg.eigh(terms.products(present)) if terms.sentences <= _EXACT else _main(terms, present)
    # Topics that tie with the last are kept too: a choice among them would be arbitrary.
    kept = strengths >= max(strengths[-TOPICS:][0], 1e-6) * (1 - 1e-9)
    return np.sqrt(np.round(topics[:, kept] ** 2 @ strengths[kept], 12))


def _main(terms: Terms, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The largest squared singular values, ascending, and their sentence vectors, by seeded subspace iteration."""
    if terms.sentences <= SHORT:
        times_products = terms.products(present).dot
    else:
        matrix = terms.sparse(present)
        transposed = matrix.T

        def times_products(basis: np.ndarray) -> np.ndarray:  # type: ignore[misc]
            return matrix @ (transposed @ basis)

    basis = np.random.default_rng(0).standard_normal((terms.sentences, TOPICS + _SPARE_TOPICS))
    for _ in range(_ROUNDS):
        basis, _ = np.linalg.qr(times_products(times_products(basis)))
    strengths, rotation = np.linalg.eigh(basis.T @ times_products(basis))
    return strengths, basis @ rotation
