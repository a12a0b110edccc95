"""The words that a model knows, and how common each is."""

from functools import cached_property

import numpy as np

from nsum.text.words import find_words

# An unknown word takes the row of its span, since in any language short words tend to be common ones.
UNKNOWN_ROWS = 13
FIRST_WORD_ROW = UNKNOWN_ROWS + 1  # the marker's row lies between
_HALF_RARE = 3e-4  # the share of a language's text at which a word's rarity is one half


class Vocabulary:
    """Maps words to rows: first the unknown words' rows, then the marker's, then one for each word."""

    def __init__(
        self, spelling: str, frequencies: np.ndarray, spread: np.ndarray, hashes: np.ndarray | None = None
    ) -> None:
        """`spelling` holds the words between spaces, commonest first, and `hashes` spares computing theirs.

        `frequencies` is each word's share of the text in its language, and `spread` the share of documents with it.
        """
        self.spelling, self.frequencies, self.spread = spelling, frequencies, spread
        self.hashes = find_words([spelling]).hashes if hashes is None else hashes  # from the marker on
        if not len(frequencies) == len(spread) == len(self.hashes) - 1:
            raise ValueError("the vocabulary's words and their frequencies differ in number")
        unknown = np.clip((np.arange(UNKNOWN_ROWS) - 3) / 4, 0.1, 1)
        self.rarity = np.concatenate([unknown, [0], _HALF_RARE / (_HALF_RARE + frequencies)]).astype(np.float32)
        """(rows,) near 0 for "the", near 1 for a word that carries content."""
        self._rows = _RowsByHash(self.hashes)

    def __len__(self) -> int:
        return UNKNOWN_ROWS + len(self.hashes)

    @cached_property
    def words(self) -> list[str]:
        return self.spelling.split()

    def rows(self, hashes: np.ndarray, spans: np.ndarray) -> np.ndarray:
        """Return the row of each word, given `Words.hashes` and `Words.spans`."""
        rows, missed = self._rows.guess(hashes)
        if len(missed):
            rows[missed] = self._rows.search(hashes.take(missed), np.minimum(spans.take(missed), UNKNOWN_ROWS - 1))
        return rows

    @property
    def idf(self) -> np.ndarray:
        """(rows,) inverse document frequency in the model's corpus. Unknown words count as the rarest."""
        known = -np.log(np.maximum(self.spread, 1e-9))
        return np.concatenate([np.full(UNKNOWN_ROWS, known.max(initial=1)), [0], known])


class _RowsByHash:
    """A table with one word for each slot finds nine words in ten, and a binary search finds the others."""

    def __init__(self, hashes: np.ndarray) -> None:
        rows = np.arange(UNKNOWN_ROWS, UNKNOWN_ROWS + len(hashes), dtype=np.uint32)
        # A hash's high bits name a slot, which holds the row combined with the hash's other bits.
        bits = min(len(hashes).bit_length() + 2, 28) if len(hashes) > 1 << 14 else 16
        self._high, self._low, self._end = (np.array(value, np.uint32) for value in (32 - bits, bits, rows[-1] + 1))
        self._slots = np.full(1 << bits, (1 << bits) - 1, np.uint32)
        self._slots[hashes[::-1] >> self._high] = (hashes << self._low | rows)[::-1]  # the commonest word stays
        others = np.append(self.guess(hashes)[1], 0)  # with the marker, so that there is one to search
        ordered = np.sort(hashes[others].astype(np.uint64) << 32 | rows[others])
        self._hashes, self._rows = (ordered >> 32).astype(np.uint32), ordered.astype(np.uint32).astype(np.int64)

    def guess(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return rows, and the places where they are wrong because the table lacks the word."""
        found = self._slots.take(hashes >> self._high)
        found ^= hashes << self._low
        return found.astype(np.int64), (found >= self._end).nonzero()[0]

    def search(self, hashes: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        at = self._hashes[:-1].searchsorted(hashes)  # so that none is past the end
        return np.where(self._hashes[at] == hashes, self._rows[at], otherwise)
