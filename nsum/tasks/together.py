"""Weighs several documents' sentences against each other. What many of the documents say counts for more.

A term's support is the mean, over the documents, of the root of the chance that each gives it, which is 0 in one
that lacks it. Selection then values a sentence by the support of the terms that it adds.
"""

import numpy as np

from nsum.methods.scored import NOTHING, Scored
from nsum.methods.stems import analyzer
from nsum.model import arrays
from nsum.selection.coverage import Content
from nsum.selection.repair import fitness
from nsum.tasks.chances import word_chances
from nsum.tasks.joined import Joined

SUPPORT_EXPONENT = 2.25  # makes a chance of a support again; above 2, so that agreement wins
PAIR_WEIGHT = 4.0  # two documents seldom share a pair of words by accident
AGAIN_EXPONENT = 2.0  # on the chance that a word is worth saying again, since documents repeat each other
MERIT_EXPONENT = 0.2  # on a sentence's merit in its own document, most of which its words' chances tell already
AGREEMENT_EXPONENT = 0.9  # on the mean support of its content words
DOUBT = 3  # words without support that are added to that mean, so that "Great!" does not win
STALE_AFTER = 20  # uses of a word in better sentences that halve what it brings
LEAST_NEW_PAIRS = 0.45  # of a sentence's pairs; with fewer that no better sentence has, it is partly a copy
COPY_MERIT = 0.05  # what is left of the merit of a whole copy


def combine(joined: Joined, parts: list[Scored]) -> Scored:
    """Make one Scored of the documents' own, with their words matched across documents."""
    parts = [part for part in parts if len(part.scores)]
    if not parts:
        return NOTHING
    found = analyzer(joined.split.language).read(joined.texts)
    sizes, starts = found.sizes, found.words.bounds[:-1]
    owners = arrays.owners(np.array([len(part.scores) for part in parts])).repeat(sizes)
    stems = np.unique(found.keys, return_inverse=True)[1][found.form]
    pairs = np.unique(stems * len(found.keys) + np.roll(stems, -1), return_inverse=True)[1]

    chances = np.concatenate([word_chances(part) for part in parts])
    support = _support(stems, owners, chances[:, 0])
    has_content = found.has_content[found.form]
    # A sentence that repeats a shared word says no more for it. Selection adds up the chances' roots.
    repeats = np.where(has_content, _repeats(stems, arrays.owners(sizes)), 1)
    chances[:, 0] = support**SUPPORT_EXPONENT / repeats**2
    chances[:, 1] = PAIR_WEIGHT * _support(pairs, owners, chances[:, 1]) ** SUPPORT_EXPONENT
    chances[:, 2] **= AGAIN_EXPONENT
    own = [part.content() for part in parts]
    junk, leans = np.concatenate([each.junk for each in own]), np.concatenate([each.leans for each in own])
    content = Content(starts, sizes, np.stack([stems, pairs + len(stems)], 1), np.maximum(chances, 1e-30), junk, leans)

    supported = np.add.reduceat(support * has_content, starts) + 1 / len(parts)  # never 0
    agreement = supported / (np.add.reduceat(has_content, starts, dtype=int) + DOUBT)
    scores = np.concatenate([part.scores for part in parts])
    lengths = np.concatenate([part.lengths for part in parts])
    merits = np.concatenate([part.merits for part in parts]) ** MERIT_EXPONENT * agreement**AGREEMENT_EXPONENT
    merits *= _freshness(stems, pairs, support * has_content, sizes, merits * fitness(arrays, junk, lengths))
    return parts[0]._replace(scores=scores, merits=merits, lengths=lengths, content=lambda: content)


def _freshness(
    stems: np.ndarray, pairs: np.ndarray, weights: np.ndarray, sizes: np.ndarray, merits: np.ndarray
) -> np.ndarray:
    """(sentences,) from 0 to 1: low for one that better sentences have said already. The first three are (words,).

    Selection compares only a small pool of the best sentences. Among thousands of reviews, the commonest remark would
    fill it in all its wordings.
    """
    standing, starts = merits.repeat(sizes), sizes.cumsum() - sizes
    weights = weights + 1e-9  # a sentence may have no content word
    fresh_words = np.add.reduceat(weights / (1 + _earlier(stems, standing) / STALE_AFTER), starts)
    new_pairs = np.add.reduceat(_earlier(pairs, standing) == 0, starts, dtype=int) / sizes
    return fresh_words / np.add.reduceat(weights, starts) * np.clip((new_pairs / LEAST_NEW_PAIRS) ** 2, COPY_MERIT, 1)


def _earlier(terms: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """Every array is (words,). Count the uses of each word's term that have a higher `standing`."""
    order = np.lexsort((-standing, terms))
    earlier = np.empty(len(terms))
    earlier[order] = np.arange(len(terms)) - terms[order].searchsorted(terms[order])
    return earlier


def _support(terms: np.ndarray, owners: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Every array is (words,): the word's term, its document and its chance there."""
    return (np.bincount(terms, np.sqrt(chances) / _repeats(terms, owners)) / (owners[-1] + 1))[terms]


def _repeats(terms: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """(words,) how often each word's term stands in its owner, which is a document or a sentence."""
    _, cell, repeats = np.unique(terms * (owners[-1] + 1) + owners, return_inverse=True, return_counts=True)
    return repeats[cell]
