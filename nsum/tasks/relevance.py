"""How well each sentence answers a query, and how well the passage around it fits the query's topic.

A factual question is answered by one sentence that holds its rare words together. A topic is spread over a passage,
many of whose sentences lack those words. So the best answer is chosen first, and the rest by both measures.
"""

from typing import NamedTuple

import numpy as np

from nsum.locator import Locator
from nsum.model import Model
from nsum.model.one_thread import product
from nsum.tasks.answers import Answers
from nsum.tasks.evidence import is_covered
from nsum.tasks.question import Question, read_question
from nsum.tasks.search import Index, shares

ANSWER_MERIT_EXPONENT = 0.01  # the method's own score only settles near ties
LEAST_MERIT = 0.02  # of the best; some methods give a 0, which no match could lift

# The topic.
REACHES = (50, 250)  # words on either side of a sentence: its passage, and its part of the document
WIDE_WEIGHT = 2.0  # of the second beside the first
OWN_WEIGHT = 0.15  # of the answer score beside the two
PASSAGE_SATURATION = 3.0  # so many matches of a word give a passage half of that word's weight
SHORT_DOCUMENT = 2_500  # words; in a shorter one the reaches shrink with it
RELEVANCE_EXPONENT, MERIT_EXPONENT = 2.0, 0.35  # selection weighs the product of these powers

# Where to stop.
LEAST_ANSWER = 0.5  # of the best answer's score
LEAST_MENTION = 0.3  # the same for a sentence that names a part of a topic
LEAST_TOPIC = 0.25  # of the best part's share of the recurring words
FEWEST_WORDS_FOR_PARTS = 1_500  # a shorter document changes its subject from one sentence to the next
RECURRING = 3  # sentences that must hold a word for it to be a topic
FACTUAL_WORDS, FACTUAL_SHARE = 3, 0.7  # a query of so many words is factual if a sentence holds this share of them

# Lifts the best answer above whatever selection holds against it, which for sure junk is dozens of powers of ten.
_FIRST = 1e100


class Steered(NamedTuple):
    """Every array is (sentences,)."""

    merits: np.ndarray  # as in Scored, with the query
    relevance: np.ndarray  # 1 for the best answer, 0 for a sentence that has nothing to do with the query
    answers: np.ndarray  # the higher, the likelier a sentence holds the answer


class Search:
    """A document that is ready for queries."""

    def __init__(self, locator: Locator, model: Model) -> None:
        self._index = Index(locator.searchable(), locator.split.language, model)
        self._slots, self._breaks = np.array(locator.slots), list(locator.breaks())
        self._answers, sizes = Answers(self._index, self._breaks), self._index.sizes
        gaps = np.zeros(len(sizes))
        gaps[self._breaks] = max(REACHES)  # no passage reaches into another document
        middles = (sizes + gaps).cumsum() - sizes / 2
        reaches = np.array(REACHES)[:, None] * min(sizes.sum() / SHORT_DOCUMENT, 1)
        self._has_parts = sizes.sum() / (len(self._breaks) + 1) >= FEWEST_WORDS_FOR_PARTS
        self._windows = middles.searchsorted(middles - reaches), middles.searchsorted(middles + reaches)

    def steer(self, query: str, merits: np.ndarray) -> Steered | None:
        """Weigh the sentences' `merits` by `query`. Return None if the document says nothing on it."""
        question = read_question(query, self._index.analyzer, self._index.most_words)
        if not question.words:
            return None
        matches = self._index.match(question)
        # A word that fills the document shows that the query belongs here, but does not show where its answer is.
        importance = shares(matches.rarity * question.emphasis)
        weights = shares(importance * matches.inverse_frequency)
        near, wide = self._passages(matches.words)
        near_fits, wide_fits = (counts / (counts + PASSAGE_SATURATION) for counts in (near, wide))
        if not is_covered(question, matches, wide_fits):
            return None
        answers = self._answers.score(question, matches, product(near_fits, weights))[self._slots]
        if not answers.any():
            return None
        own, held = answers / answers.max(), np.minimum(matches.words, 1)
        if _is_factual(question, held, weights):
            return _steered(own, own * (own >= LEAST_ANSWER), merits, broad=False)
        topic = (product(near_fits, weights) + WIDE_WEIGHT * product(wide_fits, weights))[self._slots]
        mentions = (own >= LEAST_MENTION) & held[self._slots].any(1)
        relevant = mentions | (own >= LEAST_ANSWER)
        if self._has_parts:
            relevant |= _dwells(held, wide, importance, question.broad)[self._slots]
        relevance = relevant * (OWN_WEIGHT * own + topic / max(topic.max(), 1e-9)) / (1 + OWN_WEIGHT)
        return _steered(own, relevance, merits, question.broad)

    def _passages(self, counts: np.ndarray) -> np.ndarray:
        """(reaches, segments, words) the sums of `counts` around each segment."""
        totals = np.zeros((len(counts) + 1, counts.shape[1]), np.float32)
        counts.cumsum(0, out=totals[1:])
        return totals[self._windows[1]] - totals[self._windows[0]]


def _is_factual(question: Question, held: np.ndarray, weights: np.ndarray) -> bool:
    """Whether one sentence can settle the query, so that the passage around it would be padding."""
    if question.wanted or question.broad:
        return not question.broad
    return len(weights) >= FACTUAL_WORDS and product(held, weights).max() >= FACTUAL_SHARE


def _dwells(held: np.ndarray, wide: np.ndarray, importance: np.ndarray, broad: bool) -> np.ndarray:
    """(segments,) whether each lies in a part that dwells on the topic. A passing mention makes no such part."""
    recurring = importance * (held.sum(0) >= RECURRING)
    fit = product(np.clip(wide if broad else wide - 1, 0, 1), recurring)
    return fit > LEAST_TOPIC * fit.max()


def _steered(own: np.ndarray, relevance: np.ndarray, merits: np.ndarray, broad: bool) -> Steered:
    """`own` is each sentence's answer score over the best."""
    general = merits.astype(float) + LEAST_MERIT * merits.max()
    # A broad query has no one answer, so its best sentence is also in the right passage and worth reading.
    answers = own * (np.sqrt(relevance * general) if broad else (relevance > 0) * general**ANSWER_MERIT_EXPONENT)
    best = answers.argmax()
    relevance[best] = 1
    steered = general**MERIT_EXPONENT * (relevance + 1e-6) ** RELEVANCE_EXPONENT
    steered[best] *= _FIRST
    return Steered(steered, relevance, answers)
