"""What the network learns to predict, from a document's references."""

from collections.abc import Sequence

import numpy as np

from nsum.rouge import Scorer
from nsum.words import count_words, find_words

_UNIGRAM_WEIGHT = 0.15  # beside a bigram's 1: the word outputs already see to ROUGE-1
_SHARPNESS = 4


def sentence_labels(sentences: Sequence[str], references: Sequence[str]) -> np.ndarray:
    """Return two labels for each sentence (sentences, 2), each summing to about the oracle's number of sentences.

    The first is whether the greedy oracle picks it. The second is soft, from its own ROUGE hits a word, so that a
    sentence nearly as good as the oracle's does not count as a mistake.
    """
    overlap = Scorer().overlap(sentences, references)
    picked = np.zeros(len(sentences))
    picked[overlap.oracle(max(30, round(1.1 * np.mean([count_words(text) for text in references]))))] = 1
    if not picked.any():  # every sentence that matches is longer than the references
        picked[overlap.oracle(None)[:1]] = 1
    density = overlap.hits @ [_UNIGRAM_WEIGHT, 1] / (overlap.words + 3)
    soft = (density / (density.max() + 1e-9)) ** _SHARPNESS
    return np.stack([picked, np.minimum(soft * picked.sum() / (soft.sum() + 1e-9), 1)], 1)


def word_labels(
    stems: np.ndarray, sampled: np.ndarray, references: Sequence[str], generator: np.random.Generator
) -> np.ndarray:
    """For each `sampled` word: a number of times its stem might be in a summary already, and whether a reference has more."""
    ordered = np.sort(stems)
    asked = stems[sampled]
    theirs = [np.sort(find_words([text.replace("\n", " ")]).stems) for text in references]
    share = min(0.4, 0.9 * np.mean([len(reference) for reference in theirs]) / len(stems))
    already = generator.binomial(_count(ordered, asked) - 1, share)
    wanted = np.array([_count(reference, asked) for reference in theirs])
    return np.stack(
        [already, wanted[generator.integers(len(theirs), size=len(asked)), np.arange(len(asked))] > already], 1
    )


def _count(ordered: np.ndarray, values: np.ndarray) -> np.ndarray:
    return ordered.searchsorted(values, "right") - ordered.searchsorted(values)
