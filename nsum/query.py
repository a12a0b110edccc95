"""Steers scores toward a question or a topic."""

import numpy as np

from nsum.analysis import Scored
from nsum.layout import scrub
from nsum.model import Model
from nsum.split import HEADING, Segments
from nsum.words import find_words


def steer(scored: Scored, segments: Segments, query: str, model: Model) -> Scored:
    words, asked = find_words(segments.texts), find_words([scrub(query)])
    rarity = model.vocabulary.rarity[model.vocabulary.rows(asked.hashes, asked.spans)]
    hits = np.add.reduceat(np.isin(words.stems, asked.stems[rarity > 0.3]), words.bounds[:-1], dtype=float)
    hits = hits[np.array(segments.roles) != HEADING]
    if not hits.any():
        return scored._replace(query_matched=False)
    return scored._replace(merits=scored.merits * (0.1 + hits), query_matched=True)
