"""Decides whether a document says anything on a query: it must hold more of the query than chance would give it."""

from typing import NamedTuple

import numpy as np

from nsum.model.one_thread import product
from nsum.tasks.question import Question
from nsum.tasks.search import Matches, shares
from nsum.tasks.units import Unit

LEAST_LIKENESS = 0.1  # a query matches for certain if each of its words, or one so like it, is somewhere
NAME_WEIGHT = 3.5  # a text on the subject may put other words differently, but not a name or a number
MOST_LETTERS = 10  # up to here a longer word is a rarer one, which the vocabulary tells only in its own language
BROAD_ALLOWANCE = 0.25  # a topic is often named in the asker's words, and a fact in the document's

_LONG_DOCUMENT = 2_000  # sentences; in a longer one the evidence needed would pass what two sentences can give


class Evidence(NamedTuple):
    """What it takes to match. The share of the query that the best two sentences in a row hold has a weight of 1."""

    passage: float  # the weight of the best passage's fit
    pairs: float  # of the logarithm of the number of the query's pairs that occur
    least: float  # the sum that is needed in a document of one sentence
    growth: float  # what is needed besides, for each step in the logarithm of the number of sentences


# Logistic regressions on questions about the document and about other documents.
EVIDENCE = {
    Unit.WORD: Evidence(1.16, 0.09, 0.24, 0.094),
    Unit.CHARACTER: Evidence(0.24, 0.42, 0.58, 0.131),
    Unit.FRAGMENT: Evidence(1.07, 0.00, 0.22, 0.038),
}


def is_covered(question: Question, matches: Matches, passage_fits: np.ndarray) -> bool:
    """`passage_fits` is (segments, words): how fully the text around each segment holds each word, from 0 to 1."""
    held = np.minimum(matches.words, 1)
    if question.unit is Unit.WORD and held.max(0).min() >= LEAST_LIKENESS:  # as with keywords that never meet
        return True
    tells = [
        min(len(word), MOST_LETTERS) ** 0.5 * (NAME_WEIGHT if word in question.names else 1) for word in question.words
    ]
    weights, evidence = shares(matches.rarity * question.emphasis * tells), EVIDENCE[question.unit]
    np.maximum(held[1:], held[:-1], out=held[1:])
    found = product(held, weights).max() + evidence.passage * product(passage_fits, weights).max()
    found += evidence.pairs * np.log1p(np.minimum(matches.pairs.max(0), 1).sum())
    needed = evidence.least + evidence.growth * np.log(min(len(held), _LONG_DOCUMENT))
    return found > 0 and found >= needed - BROAD_ALLOWANCE * question.broad
