"""TextRank (Mihalcea and Tarau, 2004): PageRank, weighted by shared terms over the sum of the log lengths."""

import numpy as np

from nsum.methods.pagerank import rank_matrix, rank_product
from nsum.methods.terms import SHORT, Terms

_PRECISION = 1e-7


def score(terms: Terms) -> np.ndarray:
    logs = np.log(np.maximum(terms.lengths, 2))  # two sentences of one word would divide by zero
    present = np.ones(len(terms.term))
    if terms.sentences <= SHORT:
        return rank_matrix(terms.products(present) / (logs[:, None] + logs))
    # The table of 1 / (log a + log b) has a numerical rank of about six. So the weights are that many
    # rescaled copies of matrix @ matrix.T, and multiplying by them takes linear time.
    distinct, which = np.unique(logs, return_inverse=True)
    values, vectors = np.linalg.eigh(1 / (distinct[:, None] + distinct))
    kept = values > _PRECISION * values[-1]
    factors = (vectors[:, kept] * np.sqrt(values[kept]))[which]  # (sentences, rank)
    matrix = terms.sparse(present)
    transposed = matrix.T

    def product(votes: np.ndarray) -> np.ndarray:
        return np.einsum("sr,sr->s", factors, matrix @ (transposed @ (factors * votes[:, None])))

    return rank_product(product, terms.sum() * (factors * factors).sum(axis=1))
