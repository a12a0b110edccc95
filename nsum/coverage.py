"""Keeps track of what the chosen sentences already say, so that repeating it is worth less."""

from typing import NamedTuple

import numpy as np

BIGRAM_DISCOUNT = 0.3  # what a sentence loses if all its bigrams are in the summary already
PULL = 1.0
FLOOR = 0.02


class Content(NamedTuple):
    """The words of one document's sentences."""

    starts: np.ndarray  # (sentences,) where each one's words begin
    sizes: np.ndarray  # (sentences,)
    terms: np.ndarray  # (2, words) numbers below 2 * words for each word's stem and bigram
    chances: np.ndarray  # (words, 2) as in nsum.score.Scores
    repeats: np.ndarray  # (words,) whether the stem stands earlier in the sentence


class Coverage:
    """Values a pool of sentences by the words that each would add to the summary."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._fresh = np.ones(content.terms.size, np.float32)  # the share of each term's worth that is left

    def watch(self, pool: np.ndarray, lengths: np.ndarray) -> None:
        """Make `pool`, whose sentences have `lengths`, the one that `gains` values."""
        content = self._content
        sizes = content.sizes.take(pool)
        ends = sizes.cumsum()
        self._starts = ends - sizes
        words = (content.starts.take(pool) - self._starts).repeat(sizes) + np.arange(ends[-1])
        self._terms = content.terms.take(words, 1)
        first, again = content.chances.take(words, 0).T
        self._worth = np.empty(self._terms.shape, np.float32)
        self._worth[0] = np.where(content.repeats.take(words), first * again, first)
        self._worth[0, self._starts] = 0  # the markers
        self._worth[1] = 1
        self._scale = np.array([1 / (lengths + 1), BIGRAM_DISCOUNT / sizes])
        self._floor = np.array([[FLOOR], [1 - BIGRAM_DISCOUNT]])
        self._scale[0] *= (np.add.reduceat(self._worth[0], self._starts) * self._scale[0] + 1e-3) ** (PULL - 1)

    def gains(self) -> np.ndarray:
        """For each sentence of the pool: the expected share of its words that a reference has and the summary lacks."""
        sums = np.add.reduceat(self._fresh.take(self._terms) * self._worth, self._starts, 1)
        words, bigrams = sums * self._scale + self._floor
        return words * bigrams

    def add(self, sentence: int) -> None:
        content = self._content
        start = content.starts.item(sentence)
        end = start + content.sizes.item(sentence)
        np.multiply.at(self._fresh, content.terms[0, start:end], content.chances[start:end, 1])
        self._fresh[content.terms[1, start:end]] = 0
