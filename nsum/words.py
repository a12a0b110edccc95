"""The one definition of a word, driven by a character table so that it ports exactly to other languages.

A word is a run of letters, marks and digits, folded to lower case. In scripts written without spaces each
character is a word. Every sentence opens with the word MARKER, so none is empty.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

MARKER = "\n"
MULTIPLIER = 0x9E3779B1  # a word's hash is the sum of character[i] * MULTIPLIER ** (i + 1), modulo 2 ** 32
STEM_LENGTH = 6  # a stem is a word's first characters, which works in any language


class Flag(IntFlag):
    """What a word holds, or what stands between it and the next word."""

    CAPITAL = 1
    DIGIT = 2
    QUOTE = 4
    BRACKET = 8
    COMMA = 16
    QUESTION = 32
    COLON = 64
    SYMBOL = 128


class Character(NamedTuple):
    """A row of the character table."""

    folded: int  # the code point that stands for it in a word; 0 outside words
    alone: bool  # it is a whole word
    flags: int


class Words(NamedTuple):
    """The words of some sentences, in order."""

    hashes: np.ndarray  # (words,) uint32
    stems: np.ndarray  # (words,) uint32: the hash of the first STEM_LENGTH characters
    flags: np.ndarray  # (words,) the Flag bits of the span's first character and of its last two
    spans: np.ndarray  # (words,) characters from the word's start to the next word's, or to the sentence's end
    bounds: np.ndarray  # (sentences + 1,) where each sentence's words begin, then the number of words
    spaces: np.ndarray  # (sentences,) the space characters in each


_CHINESE_AND_JAPANESE = (
    "\u3005-\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_UNSPACED = f"[{_CHINESE_AND_JAPANESE}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"  # also Thai, Lao, Burmese, Khmer
COUNTED_WORD = f"[{_CHINESE_AND_JAPANESE}]|[^\\s{_CHINESE_AND_JAPANESE}]+"
_HIGH_CHARACTER = re.compile("[^\x00-\u3004]")  # far quicker to compile and to search for than COUNTED_WORD
_PUNCTUATION = {
    Flag.QUOTE: '"“”„«»「」『』`',
    Flag.BRACKET: "()[]（）【】",
    Flag.COMMA: ",，、،",
    Flag.QUESTION: "?!？！؟¿¡",
    Flag.COLON: ":;：；",
    Flag.SYMBOL: "=<>{}|\\/_*#@^~+±×%&",
}
_PUNCTUATION_FLAGS = {mark: int(flag) for flag, marks in _PUNCTUATION.items() for mark in marks}

# A table entry packs a Character: 21 bits of code point, 8 of flags, then 1 in a word or 2 for a whole word.
_FLAGS_AT, _ROLE_AT = 21, 29
_FOLDED = np.uint32((1 << _FLAGS_AT) - 1)
_IN_WORD, _BELOW_ROLE = np.uint32(1 << _ROLE_AT), np.uint32((1 << _ROLE_AT) - 1)
_UNSEEN = 1 << 31
_TABLE = np.full(0x110000, _UNSEEN, np.uint32)  # filled as characters turn up: all of it would take a second


def describe(character: str) -> Character:
    """Return the character table's row for `character`."""
    if character == MARKER:
        return Character(ord(MARKER), True, 0)
    category = unicodedata.category(character)
    if category[0] not in "LMN":
        return Character(0, False, _PUNCTUATION_FLAGS.get(character, 0))
    folded = character.lower()[0]
    flags = Flag.CAPITAL if folded != character else Flag.DIGIT if category[0] == "N" else 0
    alone = character > "\u0dff" and bool(re.match(_UNSPACED, character))
    return Character(ord("σ" if folded == "ς" else folded), alone, int(flags))


def find_words(sentences: Sequence[str]) -> Words:
    """Split `sentences`, which hold no line breaks, into words."""
    codes, entries, edges = _scan(sentences)
    starts, ends = edges[:-1], edges[1:]
    powers, inverses = _USUAL_POWERS if len(codes) <= len(_USUAL_POWERS[0]) else _powers(len(codes))
    # A difference of running sums is a word's hash times a power, which the inverse power removes.
    sums = entries & _FOLDED
    sums *= powers[: len(codes)]
    np.add.accumulate(sums, out=sums, dtype=np.uint32)
    at_edges, undo = sums.take(edges), inverses.take(starts)
    before = at_edges[:-1]
    hashes = (at_edges[1:] - before) * undo
    stems = (sums.take(np.minimum(starts + STEM_LENGTH, ends)) - before) * undo
    openings = entries[1:].take(edges)
    flags = openings[:-1] | entries.take(ends) | entries[1:].take(np.maximum(ends - 2, starts))
    bounds = (openings == _TABLE[ord(MARKER)]).nonzero()[0]
    spaces = np.add.reduceat(codes == ord(" "), edges.take(bounds[:-1]) + 1, dtype=np.int64)
    return Words(hashes, stems, flags >> _FLAGS_AT & 255, ends - starts, bounds, spaces)


def spell_words(sentences: Sequence[str]) -> list[str]:
    """Return the words of `find_words` as strings, markers included."""
    _, entries, edges = _scan(sentences)
    spaced = np.insert(entries[1:-1] & _FOLDED, edges[1:-1], ord(" "))
    return spaced[spaced > 0].tobytes().decode("utf-32-le").split(" ") if sentences else []


def count_words(text: str) -> int:
    """Count words as a person would: by white space, and by character in Chinese and Japanese."""
    if text.isascii() or not _HIGH_CHARACTER.search(text):
        return len(text.split())
    return len(re.findall(COUNTED_WORD, text))


def _scan(sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each character's code point and table entry, and the index of the character before each word.

    The sentences stand between markers, after one space.
    """
    text = MARKER.join([" ", *sentences, ""])
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    entries = _TABLE.take(codes)
    if not text.isascii() and entries.max() == _UNSEEN:
        _learn(set(codes[entries == _UNSEEN].tolist()))
        entries = _TABLE.take(codes)
    # A word begins where the role outranks the one before, in which a whole word counts as none.
    return codes, entries, (entries[1:] > (entries[:-1] & _IN_WORD | _BELOW_ROLE)).nonzero()[0]


def _learn(codes: Iterable[int]) -> None:
    for code in codes:
        folded, alone, flags = describe(chr(code))
        _TABLE[code] = folded | flags << _FLAGS_AT | (bool(folded) + alone) << _ROLE_AT


def _powers(count: int) -> tuple[np.ndarray, np.ndarray]:
    powers = np.full(count, MULTIPLIER, np.uint32)
    inverses = np.full(count, pow(MULTIPLIER, -1, 1 << 32), np.uint32)
    powers[0] = inverses[0] = 1
    return powers.cumprod(dtype=np.uint32), inverses.cumprod(dtype=np.uint32)


_USUAL_POWERS = _powers(1 << 17)
_learn(range(128))
