"""The words that a model knows, and how common each is."""

from collections.abc import Sequence

import numpy as np

from nsum.words import find_words

# An unknown word takes the row of its span, since in any language short words tend to be common ones.
UNKNOWN_ROWS = 13
FIRST_WORD_ROW = UNKNOWN_ROWS + 1  # the marker's row lies between


class Vocabulary:
    """Maps words to rows: first the unknown words' rows, then the marker's, then one for each of `words`."""

    def __init__(self, words: Sequence[str], frequencies: np.ndarray, spread: np.ndarray) -> None:
        """`frequencies` is each word's share of the corpus's words, and `spread` the share of documents that hold it."""
        self.words, self.frequencies, self.spread = words, frequencies, spread
        self.hashes = find_words([" ".join(words)]).hashes  # from the marker on
        self._hashes = np.concatenate([np.zeros(UNKNOWN_ROWS, np.uint32), self.hashes])
        self._shift = _shift(len(words))
        self._slots = np.zeros(1 << (32 - self._shift), np.min_scalar_type(len(self._hashes)))
        self._slots[self.hashes >> self._shift] = np.arange(UNKNOWN_ROWS, len(self._hashes))
        unknown = np.clip((np.arange(UNKNOWN_ROWS) - 3) / 4, 0.1, 1)
        self.rarity = np.concatenate([unknown, [0], 3e-4 / (3e-4 + frequencies)]).astype(np.float32)
        """(rows,) near 0 for "the", near 1 for a word that carries content."""

    def __len__(self) -> int:
        return len(self._hashes)

    def rows(self, hashes: np.ndarray, spans: np.ndarray) -> np.ndarray:
        """Return the row of each word, given `Words.hashes` and `Words.spans`."""
        rows = self._slots.take(hashes >> self._shift).astype(np.int64)
        np.minimum(spans, UNKNOWN_ROWS - 1, out=rows, where=self._hashes.take(rows) != hashes)
        return rows

    @property
    def idf(self) -> np.ndarray:
        """(rows,) inverse document frequency in the model's corpus. Unknown words count as the rarest."""
        known = -np.log(np.maximum(self.spread, 1e-9))
        return np.concatenate([np.full(UNKNOWN_ROWS, known.max(initial=1)), [0], known])


def storable(words: Sequence[str]) -> np.ndarray:
    """Return the indices of the `words` (commonest first) that a Vocabulary can hold.

    Its lookup table has one word a slot, so about one word in a hundred gives way to a commoner one.
    """
    kept = np.arange(len(words))
    while True:
        slots = find_words([" ".join([words[index] for index in kept])]).hashes >> _shift(len(kept))
        firsts = np.sort(np.unique(slots, return_index=True)[1])[1:] - 1
        if len(firsts) == len(kept):
            return kept
        kept = kept[firsts]


def _shift(count: int) -> int:
    return 32 - min(max(count.bit_length() + 5, 16), 26)
