"""Word frequency: a sentence is worth as much as its terms are frequent in the document."""

import numpy as np

from nsum.methods.terms import Terms


def score(terms: Terms) -> np.ndarray:
    return terms.sum(terms.count * terms.totals[terms.term])
