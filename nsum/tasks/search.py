"""Finds a question's words in a document. The index is made once and serves any number of queries."""

import re
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from nsum.methods.stems import analyzer
from nsum.model import Model
from nsum.model.one_thread import product
from nsum.model.vocabulary import FIRST_WORD_ROW
from nsum.tasks.question import Question, Wanted
from nsum.tasks.units import Unit
from nsum.text.words import find_words

NEAR_COSINE = 0.82  # from here on a word's vector counts toward a query's word
NEAR_WEIGHT = 0.5  # of a word with the very same vector
PART_WEIGHT = 0.5  # of a word that holds the root of a query's word
LOOSE_COSINE = 0.3  # from here on a word resembles another
OPENING_WEIGHT = 0.7  # of the resemblance of a word that opens with all of another's letters
PAIR_REACH = 3  # words; "defense of the Panthers" still pairs
MOST_WORDS = 48  # of a query; a pasted page must not count whole

_MOST_CELLS = 12_000_000  # in one array, which bounds the memory on the longest documents
_CONTENT_RARITY = 0.5  # commoner words all lie near each other
_COMPOUNDING = frozenset(["da", "de", "et", "fi", "hu", "nb", "nl", "nn", "no", "sv"])
_SHORTEST_ROOT, _LONGEST_ROOT = 4, 5  # letters
_SHORTEST_OPENING = 3  # letters that two words must share to resemble each other
_ANSWERS = {
    Wanted.DATE: re.compile(
        r"(?:1\d|20)\d\d|\d+th$|(?:january|february|march|april|june|july|august|september|october|november|december"
        r"|century|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$"
    ),
    Wanted.NUMBER: re.compile(
        r"\d|(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|thousand|million|half"
        r"|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez"
        r"|два|две|три|четыре|пять|шесть|семь|восемь|девять|десять|[两二三四五六七八九十百千万])$"
    ),
}


class Matches(NamedTuple):
    words: np.ndarray  # (segments, words of the question) how often each is there; a like word counts for less than 1
    pairs: np.ndarray  # (segments, words - 1) the same for each word together with the next
    rarity: np.ndarray  # (words,) in the model's corpus, from 0 to 1
    inverse_frequency: np.ndarray  # (words,) among the segments
    pair_weights: np.ndarray  # (words - 1,) the shares of the pairs' inverse frequencies


class Index:
    def __init__(self, texts: list[str], language: str, model: Model) -> None:
        self.analyzer, self._language, self._model = analyzer(language), language, model
        self._found = self.analyzer.read(texts)
        self.sizes = self._found.sizes
        self._directions = self._directions_of(self._rows(self._found.hashes))
        self._openings = np.array(self._found.spellings, f"U{_SHORTEST_OPENING}")
        # Each form's inverse frequency, if its occurrences fell into the segments at random.
        self._surprises = -np.log1p(-np.exp(-np.bincount(self._found.form) / len(self.sizes)))
        # Matching takes a number per query word for each segment, for each form and for each word that matches.
        rows = max(len(self.sizes), len(self._found.keys), len(self._found.form) // 8)
        self.most_words = min(MOST_WORDS, max(_MOST_CELLS // rows, 4))
        self._holding: dict[Wanted, np.ndarray] = {}

    def match(self, question: Question) -> Matches:
        if question.unit is Unit.FRAGMENT:
            return self._match_fragments(question.words)
        rows = self._rows_of(question.words)
        places, segments, hits = self._hits(self._likeness(question.words, rows))

        # A pair of characters is a word only side by side and in order.
        reach = 1 if question.unit is Unit.CHARACTER else PAIR_REACH
        firsts = ((places[1:] - places[:-1] <= reach) & (segments[1:] == segments[:-1])).nonzero()[0]
        first, second = hits[firsts], hits[firsts + 1]
        together = first[:, :-1] * second[:, 1:]
        if question.unit is Unit.WORD:
            together += first[:, 1:] * second[:, :-1]
        words, pairs = self._sums(segments, hits), self._sums(segments[firsts], together)
        return _matches(words, pairs, np.where(rows < FIRST_WORD_ROW, 1, self._model.vocabulary.rarity[rows]))

    def holding(self, wanted: Wanted) -> np.ndarray:
        """(segments,) whether each holds that kind of answer."""
        if wanted not in self._holding:
            forms = np.array(list(map(bool, map(_ANSWERS[wanted].match, self._found.spellings))))
            self._holding[wanted] = np.logical_or.reduceat(forms[self._found.form], self._found.words.bounds[:-1])
        return self._holding[wanted]

    def look_closer(self, question: Question, segments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return two measures of a few `segments`. They are good only for ranking.

        The first, (segments, words), is how nearly each holds each word, from 0 to 1: "inventor" resembles "invention",
        but "community" also resembles "communism". The second, (segments,), is the summed inverse frequency of the
        question's function words in it.
        """
        found, sizes = self._found, self.sizes[segments]
        firsts = sizes.cumsum() - sizes
        forms = found.form[(found.words.bounds[segments] - firsts).repeat(sizes) + np.arange(sizes.sum())]
        cosines = product(self._directions[forms], self._directions_of(self._rows_of(question.words)).T)
        resemblance = np.maximum(cosines - LOOSE_COSINE, 0) / (1 - LOOSE_COSINE)
        alike = self._openings[forms, None] == np.array(question.words, self._openings.dtype)
        for place, column in np.argwhere(alike).tolist():
            word = question.words[column]
            shared = word.isalpha() * _shared_opening(word, found.spellings[forms[place]]) / len(word)
            resemblance[place, column] = max(resemblance[place, column], OPENING_WEIGHT * shared)
        asked = found.keys[forms, None] == [self.analyzer[word] for word in question.function_words]
        function_words = np.maximum.reduceat(asked * self._surprises[forms, None], firsts).sum(1)
        return np.maximum.reduceat(resemblance, firsts), function_words

    def _match_fragments(self, fragments: list[str]) -> Matches:
        found = self._found
        counts = np.zeros((len(self.sizes), len(fragments)), np.float32)
        segment_starts = found.starts[found.words.bounds[:-1]]
        for column, fragment in enumerate(fragments):
            places = _places(fragment, found.text)
            counts[:, column] = np.bincount(segment_starts.searchsorted(places, "right") - 1, minlength=len(counts))
        return _matches(counts, np.zeros_like(counts[:, 1:]), np.ones(len(fragments)))  # they overlap, so need no pairs

    def _hits(self, likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The place, the segment and the row of `likeness` (forms, asked) of each word that is like any asked."""
        found = self._found
        places = likeness.any(1).take(found.form).nonzero()[0]
        return places, found.sentence_of(places), likeness[found.form[places]]

    def _sums(self, segments: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Add up the `rows` of each segment."""
        sums, (at, columns) = np.zeros((len(self.sizes), rows.shape[1]), np.float32), rows.nonzero()
        np.add.at(sums.reshape(-1), segments[at] * rows.shape[1] + columns, rows[at, columns])
        return sums

    def _likeness(self, words: list[str], rows: np.ndarray) -> np.ndarray:
        """(forms, words) 1 for the same stem, and less for a shared root or a near vector."""
        cosines = product(self._directions, self._directions_of(rows).T)
        likeness = np.maximum(cosines - NEAR_COSINE, 0) * (NEAR_WEIGHT / (1 - NEAR_COSINE))
        if self._language != "en":
            self._add_roots(likeness, words)
        likeness[self._found.keys[:, None] == [self.analyzer[word] for word in words]] = 1
        return likeness

    def _add_roots(self, likeness: np.ndarray, words: list[str]) -> None:
        spellings, starts = self._spellings
        for column, word in enumerate(words):
            if root := self._root(word):
                likeness[starts.searchsorted(_places(root, spellings), "right") - 1, column] = PART_WEIGHT

    def _root(self, word: str) -> str | None:
        """The opening that other forms of `word` share. A space before it marks the start of a word."""
        if self._language == "ko" and len(word) > 1:  # a particle follows the word, and a letter is a syllable
            return " " + word[: max(len(word) - 1, 2)]
        if len(word) < _SHORTEST_ROOT or word[0].isdigit():
            return None
        root = word[: min(max(len(word) - 2, _SHORTEST_ROOT), _LONGEST_ROOT)]
        return root if self._language in _COMPOUNDING else " " + root

    @cached_property
    def _spellings(self) -> tuple[str, np.ndarray]:
        """All forms in one string, each after a space, and where those spaces are."""
        sizes = np.array(list(map(len, self._found.spellings))) + 1
        return " ".join(["", *self._found.spellings]), sizes.cumsum() - sizes

    def _rows_of(self, words: list[str]) -> np.ndarray:
        return self._rows(find_words([" ".join(words)]).hashes[1:])

    def _rows(self, hashes: np.ndarray) -> np.ndarray:
        return self._model.vocabulary.rows(hashes, np.zeros(len(hashes), np.intp))  # unknown words share one row

    def _directions_of(self, rows: np.ndarray) -> np.ndarray:
        """Unit vectors; zero for words that are common or unknown, and in a language other than the model's."""
        model = self._model
        vectors = model.weights["vectors"][rows].astype(np.float32)
        usable = (rows >= FIRST_WORD_ROW) & (model.vocabulary.rarity[rows] > _CONTENT_RARITY)
        usable &= self._language == model.language
        return vectors * (usable / (np.sqrt(np.einsum("wd,wd->w", vectors, vectors)) + 1e-9))[:, None]


def shares(values: np.ndarray) -> np.ndarray:
    return values / max(values.sum(), 1e-9)


def _matches(words: np.ndarray, pairs: np.ndarray, rarity: np.ndarray) -> Matches:
    return Matches(words, pairs, rarity, _inverse_frequency(words), shares(_inverse_frequency(pairs)))


def _inverse_frequency(counts: np.ndarray) -> np.ndarray:
    holders = np.minimum(counts, 1).sum(0)
    return np.log((len(counts) + 1) / (np.maximum(holders, 1) + 0.5) + 0.5)


def _shared_opening(word: str, other: str) -> int:
    """The number of letters with which both begin."""
    return len(list(takewhile(bool, map(eq, word, other))))


def _places(part: str, text: str) -> list[int]:
    """Where `part` begins in `text`. A pattern for each would take longer to compile than to search."""
    places = [text.find(part)]
    while places[-1] >= 0:
        places.append(text.find(part, places[-1] + len(part)))
    return places[:-1]
