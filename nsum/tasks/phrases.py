"""Key phrases: short runs of words, ranked by the network's chances that a summary holds them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from nsum.methods.scored import Scored
from nsum.methods.stems import Stemmed, analyzer
from nsum.model.one_thread import product
from nsum.tasks.chances import word_chances
from nsum.tasks.phrase_runs import Runs, find_runs

MOST_WORDS, MOST_CHARACTERS = 4, 16  # in a phrase; the second in a script without spaces
# A softmax regression on people's key phrases. `find_phrases` says what each feature is.
WEIGHTS = {
    "chance": 0.25,
    "pair_chance": 0.18,
    "single": -1.39,
    "long": -0.87,
    "bounded": 0.35,
    "stands_alone": 1.24,
    "count": 0.58,
    "place": -0.4,
    "letters": 0.88,
}
_OPENING_WORDS = 20  # all count as equally early
_FEWEST_LETTERS = 7
_MOST_LETTERS = 30  # a longer phrase is no better
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)


class Phrases(NamedTuple):
    """The distinct candidates. Every array is (phrases,)."""

    firsts: np.ndarray  # the first and the last token of the first occurrence
    lasts: np.ndarray
    features: dict[str, np.ndarray]


def key_phrases(sentences: list[str], scored: Scored, language: str, count: int) -> list[str]:
    """Return the best phrases, less any whose stems include, or are included in, those of a better one."""
    found = analyzer(language).read(sentences)
    runs = find_runs(found, language)
    phrases = find_phrases(found, runs, word_chances(scored))
    features = np.array([phrases.features[name] for name in WEIGHTS]).T
    best_first = (-product(features, np.array(list(WEIGHTS.values())))).argsort(kind="stable")
    chosen: list[str] = []
    chosen_with: defaultdict[int, list[set[int]]] = defaultdict(list)
    for first, last in zip(phrases.firsts[best_first].tolist(), phrases.lasts[best_first].tolist(), strict=True):
        first_word = runs.first_words.item(first)
        stems = set(runs.stems[first_word : runs.last_words.item(last) + 1].tolist())
        if not any(stems <= other or other <= stems for stem in stems for other in chosen_with[stem]):
            for stem in stems:
                chosen_with[stem].append(stems)
            chosen.append(found.text[runs.starts.item(first) : runs.ends.item(last)])
            if len(chosen) == count:
                break
    return chosen


def find_phrases(found: Stemmed, runs: Runs, chances: np.ndarray) -> Phrases:
    tokens = np.add.reduceat(runs.stems.view(np.uint64), runs.first_words)
    by_character = bool(runs.unspaced.any())
    firsts, lasts, keys = _occurrences(tokens, runs, by_character)
    _, sample, phrase, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    opens, closes = ~runs.continues[firsts - 1], runs.closes[lasts]
    size = lasts[sample] - firsts[sample] + 1
    letters = runs.ends[lasts[sample]] - runs.starts[firsts[sample]]
    first, last = runs.first_words[firsts], runs.last_words[lasts]
    words = last - first + 1
    single = words[sample] == 1
    if by_character:  # no space shows where a word ends, but a change of neighbours does
        unspaced = runs.unspaced[firsts]
        opens |= unspaced & (tokens[firsts - 1] != tokens[firsts - 1][sample][phrase])
        after = tokens.take(lasts + 1, mode="wrap")
        closes |= unspaced & (after != after[sample][phrase])
        size = np.where(unspaced[sample], (size + 1) // 2, size)

    sums = np.zeros((len(chances) + 1, 2))
    np.log(chances[:, :2]).cumsum(0, out=sums[1:])
    word_sums, pair_sums = sums.T
    features = {
        "chance": np.bincount(phrase, (word_sums[last + 1] - word_sums[first]) / words) / counts,  # mean logarithm
        "pair_chance": np.bincount(phrase, (pair_sums[last] - pair_sums[first]) / np.maximum(words - 1, 1)) / counts,
        "single": single,
        "long": size >= MOST_WORDS,
        "bounded": np.bincount(phrase, closes) / counts,  # how often its run ends with it
        "stands_alone": np.bincount(phrase, opens & closes) > 0,  # at least once it is a whole run
        "count": np.log(counts),
        "place": np.log(first[sample] + _OPENING_WORDS),
        "letters": np.log(np.minimum(letters, _MOST_LETTERS)),
    }
    kept = letters > 1
    if by_character:
        # Thai and its neighbours spell a word in several letters, and any few of them recur.
        spelt = runs.alphabetic[firsts[sample]]
        kept &= features["stands_alone"] & (~spelt | (letters >= _FEWEST_LETTERS))
    return Phrases(firsts[sample[kept]], lasts[sample[kept]], {name: each[kept] for name, each in features.items()})


def _occurrences(tokens: np.ndarray, runs: Runs, by_character: bool) -> tuple[np.ndarray, ...]:
    """The first and the last token of every stretch that may be a phrase, and a hash of its stems."""
    firsts = lasts = runs.may_open.nonzero()[0]
    keys = tokens[firsts]
    stretches = [(firsts, lasts, keys)]
    for size in range(2, (MOST_CHARACTERS if by_character else MOST_WORDS) + 1):
        longer = runs.continues[lasts] if size <= MOST_WORDS else runs.continues[lasts] & runs.unspaced[lasts]
        firsts, lasts = firsts[longer], lasts[longer] + 1
        keys = keys[longer] * _HASH_BASE + tokens[lasts]
        stretches.append((firsts, lasts, keys))
    firsts, lasts, keys = map(np.concatenate, zip(*stretches, strict=True))
    kept = runs.may_close[lasts]
    return firsts[kept], lasts[kept], keys[kept]
