"""Turns segments into the integers that the model reads. Training and prediction both come through here."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from nsum.arrays import Array
from nsum.split import Segments
from nsum.vocabulary import Vocabulary
from nsum.words import find_words


class Encoded(NamedTuple):
    """Documents end to end. Each has at least one sentence. All arrays are int64."""

    ids: Array  # (words,) vocabulary rows
    stems: Array  # (words,)
    flags: Array  # (words,)
    word_bounds: Array  # (segments + 1,) where each segment's words begin
    roles: Array  # (segments,)
    spaces: Array  # (segments,) the space characters in each
    segment_bounds: Array  # (documents + 1,) where each document's segments begin


def encode(documents: Sequence[Segments], vocabulary: Vocabulary) -> Encoded:
    texts = [text for segments in documents for text in segments.texts]
    words = find_words(texts)
    return Encoded(
        vocabulary.rows(words.hashes, words.spans),
        words.stems.astype(np.int64),
        words.flags.astype(np.int64),
        words.bounds,
        np.array([role for segments in documents for role in segments.roles]),
        np.array([text.count(" ") for text in texts]),
        np.array([0, *accumulate([len(segments.texts) for segments in documents])]),
    )
