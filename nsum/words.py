"""The one definition of a word, driven by a character table so that it ports exactly to other languages.

A word is a run of letters, marks and digits, folded to lower case. In scripts written without spaces each
character is a word. Every sentence opens with the word MARKER, so none is empty.
"""

import re
import unicodedata
from collections.abc import Sequence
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
    flags: np.ndarray  # (words,) Flag bits
    spans: np.ndarray  # (words,) characters from the word's start to the next word's, or to the sentence's end
    bounds: np.ndarray  # (sentences + 1,) where each sentence's words begin, then the number of words


_CHINESE_AND_JAPANESE = (
    "\u3005-\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_UNSPACED = f"[{_CHINESE_AND_JAPANESE}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"  # also Thai, Lao, Burmese, Khmer
COUNTED_WORD = f"[{_CHINESE_AND_JAPANESE}]|[^\\s{_CHINESE_AND_JAPANESE}]+"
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
    folded, entries, edges = _scan(sentences)
    starts, ends = edges[:-1], edges[1:]
    powers, inverses = _USUAL_POWERS if len(folded) <= len(_USUAL_POWERS[0]) else _powers(len(folded))
    # A difference of running sums is a word's hash times a power, which the inverse power removes.
    sums = np.zeros(len(folded) + 1, np.uint32)
    np.multiply(folded, powers[: len(folded)], out=sums[1:])
    np.add.accumulate(sums, out=sums, dtype=np.uint32)
    at_edges, undo = sums.take(edges), inverses.take(starts)
    hashes = (at_edges[1:] - at_edges[:-1]) * undo
    stems = (sums.take(np.minimum(starts + STEM_LENGTH, ends)) - at_edges[:-1]) * undo
    flags = (np.bitwise_or.reduceat(entries, starts) >> _FLAGS_AT).astype(np.uint8)
    opens = np.ones(len(edges), bool)
    np.equal(folded.take(starts), ord(MARKER), out=opens[:-1])
    return Words(hashes, stems, flags, ends - starts, opens.nonzero()[0])


def spell_words(sentences: Sequence[str]) -> list[str]:
    """Return the words of `find_words` as strings, markers included."""
    folded, _, edges = _scan(sentences)
    spaced = np.insert(folded, edges[1:-1], ord(" "))
    return spaced[spaced > 0].tobytes().decode("utf-32-le").split(" ") if sentences else []


def count_words(text: str) -> int:
    """Count words as a person would: by white space, and by character in Chinese and Japanese."""
    if text.isascii() or max(text) < "\u3005":
        return len(text.split())
    return len(re.findall(COUNTED_WORD, text))


def _scan(sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each character's folded code point and table entry, and where words begin (then the length)."""
    codes = np.frombuffer(MARKER.join(["", *sentences]).encode("utf-32-le", "replace"), "<u4")
    entries = _TABLE.take(codes)
    roles = np.zeros(len(codes) + 2, np.uint8)
    np.right_shift(entries, _ROLE_AT, out=roles[1:-1], casting="unsafe")
    if roles.max() > 2:
        for code in set(codes[entries == _UNSEEN].tolist()):
            folded, alone, flags = describe(chr(code))
            _TABLE[code] = folded | flags << _FLAGS_AT | (bool(folded) + alone) << _ROLE_AT
        return _scan(sentences)
    roles[-1] = 2
    return entries & _FOLDED, entries, (roles[1:] > (roles[:-1] & 1)).nonzero()[0]


def _powers(count: int) -> tuple[np.ndarray, np.ndarray]:
    powers = np.full(count, MULTIPLIER, np.uint32).cumprod(dtype=np.uint32)
    inverses = np.full(count, pow(MULTIPLIER, -1, 1 << 32), np.uint32)
    inverses[0] = 1
    return powers, inverses.cumprod(dtype=np.uint32)


_USUAL_POWERS = _powers(1 << 17)
