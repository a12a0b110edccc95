"""Continuous LexRank (Erkan and Radev, 2004): PageRank, weighted by the cosine of TF-IDF vectors."""

import numpy as np

from nsum.methods.pagerank import rank_matrix, rank_product
from nsum.methods.terms import SHORT, Terms


def score(terms: Terms) -> np.ndarray:
    weights = terms.count * terms.inverse_sentence_frequency()[terms.term]
    weights /= np.maximum(np.sqrt(terms.sum(weights * weights)), 1e-12)[terms.sentence]
    if terms.sentences <= SHORT:
        return rank_matrix(terms.products(weights))
    matrix = terms.sparse(weights)
    transposed = matrix.T
    return rank_product(lambda votes: matrix @ (transposed @ votes), terms.sum(weights * weights))
