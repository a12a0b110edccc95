"""How likely each sentence is to hold the answer to a question.

BM25 scores every sentence. The best few then get a closer look, at likenesses that are too weak to find a sentence by
but good enough to tell rivals apart.
"""

from collections.abc import Sequence

import numpy as np

from nsum.model.one_thread import product
from nsum.tasks.question import Question
from nsum.tasks.search import Index, Matches, shares
from nsum.tasks.units import Unit

# Scores are in shares of the summed weights of the question's words.
SATURATION = 0.3  # BM25's k1
LENGTH_WEIGHT = 0.55  # BM25's b
BEFORE_WEIGHT = 0.45  # of a word that only the sentence before holds, since "it" or "he" may stand for it
PAIR_WEIGHT = 0.08  # of two of the question's words that stand together
CHARACTER_PAIR_WEIGHT = 0.6  # the same in Chinese and Japanese, where such a pair is a word
KIND_WEIGHT = 0.4  # what holding a number or a date adds, when one is asked for
PASSAGE_WEIGHT = 0.4  # of the fit of the sentence's passage
LETTERS_EXPONENT = 0.5  # a long word says more than a short one

RIVALS = 10  # sentences that get the closer look
RESEMBLANCE_WEIGHT = 0.4  # of a word that only resembles the one asked for
FUNCTION_WEIGHT = 0.4  # of the question's function words: "after" and "not" tell two sentences on one subject apart


class Answers:
    """Scores one document's segments, for any number of questions."""

    def __init__(self, index: Index, breaks: Sequence[int]) -> None:
        """`breaks` are the segments where another document begins."""
        self._index, self._breaks = index, breaks
        self._norms = (SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * index.sizes / index.sizes.mean()))[:, None]

    def score(self, question: Question, matches: Matches, passage_fit: np.ndarray) -> np.ndarray:
        """(segments,) as `passage_fit` is."""
        worths = matches.inverse_frequency * question.emphasis
        weights = shares(worths * np.array(list(map(len, question.words))) ** LETTERS_EXPONENT)
        held, mentions = self._saturated(matches.words), matches.words.max(1) > 0
        has_kind = self._index.holding(question.wanted) if question.wanted else np.zeros_like(mentions)
        before = BEFORE_WEIGHT * held[:-1] * (mentions | has_kind)[1:, None]
        before[[first - 1 for first in self._breaks]] = 0
        np.maximum(held[1:], before, out=held[1:])
        pair_weight = CHARACTER_PAIR_WEIGHT if question.unit is Unit.CHARACTER else PAIR_WEIGHT
        scores = product(held, weights) + PASSAGE_WEIGHT * passage_fit
        scores += pair_weight * product(self._saturated(matches.pairs), matches.pair_weights)
        kinds = 1 + KIND_WEIGHT * has_kind
        if question.unit is not Unit.FRAGMENT:
            rivals = np.argpartition(-scores * kinds, min(RIVALS, len(scores)) - 1)[:RIVALS]
            rivals = rivals[mentions[rivals]]
            resemblance, function_words = self._index.look_closer(question, rivals)
            lacking = 1 - np.minimum(matches.words[rivals], 1)
            scores[rivals] += product(RESEMBLANCE_WEIGHT * (resemblance * lacking), weights)
            scores[rivals] += FUNCTION_WEIGHT * function_words / (worths.sum() + function_words)
        return scores * kinds

    def _saturated(self, counts: np.ndarray) -> np.ndarray:
        whole = np.maximum(counts, 1)  # a like word keeps its share of a match
        return counts / (whole + self._norms)
