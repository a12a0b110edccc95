"""The one definition of a word: a character table and some arithmetic on arrays, which exported files run too.

A word is a run of letters, marks and digits, folded to lower case. In scripts written without spaces each
character is a word. Every sentence opens with the word MARKER, so none is empty.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import islice
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nsum.text.scripts import CHINESE_AND_JAPANESE, UNSPACED

MARKER = "\n"
MULTIPLIER = 0x9E3779B1  # a word's hash is the sum of character[i] * MULTIPLIER ** (i + 1), modulo 2 ** 32
STEM_LENGTH = 6  # a stem is a word's first characters, which works in any language
GAP, IN_WORD, ALONE = 2, 3, 4  # a character's role; `opens_word` depends on these numbers

Integers = TypeVar("Integers", bound=Any)  # a NumPy array, or a torch tensor when a model is exported


class Mark(IntEnum):
    """The kinds of character that are counted in each sentence."""

    SPACE = 0
    CAPITAL = 1
    SPEECH = 2  # double quotes, question and exclamation marks
    SYMBOL = 3  # brackets and the signs of code and formulas
    DIGIT = 4
    AMOUNT = 5  # the signs of currencies and of percent
    PAUSE = 6  # commas, colons and semicolons
    STOP = 7  # what ends a sentence, question and exclamation marks included


class Character(NamedTuple):
    """A row of the character table."""

    folded: int  # the code point that stands for it in a word; 0 outside words
    role: int  # GAP between words, IN_WORD, or ALONE if it is a whole word
    marks: tuple[Mark, ...]


class Words(NamedTuple):
    """The words of some sentences, in order."""

    hashes: np.ndarray  # (words,) uint32
    stems: np.ndarray  # (words,) uint32: the hash of the first STEM_LENGTH characters
    spans: np.ndarray  # (words,) characters from the word's start to the next word's, or to the sentence's end
    bounds: np.ndarray  # (sentences + 1,) where each sentence's words begin, then the number of words
    marks: (
        np.ndarray
    )  # (sentences, 3, marks) each Mark's count if below 65,536: in all, in the first character, in the last


COUNTED_WORD = f"[{CHINESE_AND_JAPANESE}]|[^\\s{CHINESE_AND_JAPANESE}]+"
_HIGH_CHARACTER = re.compile("[^\x00-\u3004]")  # far quicker to compile and to search for than COUNTED_WORD
_MARKED = {
    Mark.SPACE: " ",
    Mark.SPEECH: '"“”„«»「」『』`?!？！؟¿¡',
    Mark.SYMBOL: "()[]（）【】=<>{}|\\/_*#@^~+±×",
    Mark.AMOUNT: "$€£¥₹₩₽%％‰",
    Mark.PAUSE: ",:;，：；、،؛",
    Mark.STOP: ".?!。？！؟۔।॥",
}

# The character table as arrays, filled as characters turn up, since all of it would take a second.
_UNSEEN = 0
_ROLES = np.zeros(0x110000, np.uint8)
_FOLDED = np.zeros(0x110000, np.uint32)
_COUNTERS = np.zeros((0x110000, len(Mark)), "<u2")
_PACKED_COUNTERS = _COUNTERS.view("<u8")  # one sum of 64 bits counts four marks
_BLOCK = 600  # sentences


def describe(character: str) -> Character:
    """Return the character table's row for `character`."""
    if character == MARKER:
        return Character(ord(MARKER), ALONE, ())
    if unicodedata.category(character)[0] not in "LMN":
        return Character(0, GAP, tuple(mark for mark, members in _MARKED.items() if character in members))
    folded = character.lower()[0]
    alone = character > "\u0dff" and bool(re.match(f"[{UNSPACED}]", character))
    marks = (Mark.CAPITAL,) if folded != character else (Mark.DIGIT,) if character.isdecimal() else ()
    return Character(ord("σ" if folded == "ς" else folded), ALONE if alone else IN_WORD, marks)


def find_words(sentences: Sequence[str]) -> Words:
    """Split `sentences`, which hold no line breaks, into words."""
    if len(sentences) > _BLOCK:  # a block's arrays stay in the processor's cache
        blocks = [find_words(sentences[start : start + _BLOCK]) for start in range(0, len(sentences), _BLOCK)]
        hashes, stems, spans, _, marks = map(np.concatenate, zip(*blocks, strict=True))
        bounds = np.concatenate([[0], *(np.diff(block.bounds) for block in blocks)]).cumsum()
        return Words(hashes, stems, spans, bounds, marks)
    codes, edges = _scan(sentences)
    powers, inverses = _USUAL_POWERS if len(codes) <= len(_USUAL_POWERS[0]) else _powers(len(codes))
    sums = _FOLDED.take(codes)
    sums *= powers[: len(codes)]
    np.add.accumulate(sums, out=sums, dtype=np.uint32)
    hashes, stems, spans = hash_words(np, sums, inverses, edges)
    bounds = (codes[1:].take(edges) == ord(MARKER)).nonzero()[0]
    return Words(hashes, stems, spans, bounds, _marks(codes[1:], edges.take(bounds)))


def opens_word(roles: Integers) -> Integers:
    """For each character but the first, whether a word begins: at one that is ALONE, or IN_WORD after no other such."""
    return roles[1:] > (roles[:-1] & 1) + GAP


def hash_words(xp: ModuleType, sums: Integers, inverses: Integers, edges: Integers) -> tuple[Integers, ...]:
    """Return the hashes, stems and spans of `Words`. `xp` is NumPy or torch, and `edges` the index before each word.

    `sums` is the running sum of folded[i] * MULTIPLIER ** i. A difference of two is a word's hash times a power, which
    the power's inverse from `inverses` removes.
    """
    starts, ends = edges[:-1], edges[1:]
    at_edges, undo = sums.take(edges), inverses.take(starts)
    before, at_stem_ends = at_edges[:-1], sums.take(xp.minimum(starts + STEM_LENGTH, ends))
    return (at_edges[1:] - before) * undo, (at_stem_ends - before) * undo, ends - starts


def _marks(codes: np.ndarray, markers: np.ndarray) -> np.ndarray:
    """`markers` is where each sentence's marker stands in `codes`, then the closing one."""
    counters = _PACKED_COUNTERS.take(codes, 0)
    parts = (
        np.add.reduceat(counters, markers[:-1]),
        counters.take(markers[:-1] + 1, 0),
        counters.take(markers[1:] - 1, 0),
    )
    return np.concatenate(parts, 1).view("<u2").reshape(-1, 3, len(Mark))


def spell_words(sentences: Sequence[str]) -> list[str]:
    """Return the words of `find_words` as strings, markers included."""
    codes, edges = _scan(sentences)
    spaced = np.insert(_FOLDED.take(codes[1:-1]), edges[1:-1], ord(" "))
    return spaced[spaced > 0].tobytes().decode("utf-32-le").split(" ") if sentences else []


def capitalized(sentences: Sequence[str]) -> np.ndarray:
    """For each word of `find_words`, whether it opens with a capital."""
    codes, edges = _scan(sentences)
    return _COUNTERS[codes[1:].take(edges[:-1]), Mark.CAPITAL] == 1


def count_words(text: str) -> int:
    """Count words as a person would: by white space, and by character in Chinese and Japanese."""
    if text.isascii() or not _HIGH_CHARACTER.search(text):
        return len(text.split())
    return len(re.findall(COUNTED_WORD, text))


def first_words(text: str, count: int) -> str:
    """Return the opening of `text` that holds `count` words, as `count_words` counts them."""
    if not 0 < count < len(text):
        return text if count > 0 else ""
    last = next(islice(re.finditer(COUNTED_WORD, text), count - 1, None), None)
    return text[: last.end()] if last else text


def _scan(sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the code points of a space and the sentences between markers, and the index before each word."""
    text = MARKER.join([" ", *sentences, ""])
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").astype(np.intp)
    roles = _ROLES.take(codes)
    if not text.isascii() and roles.min() == _UNSEEN:
        _learn(set(codes[roles == _UNSEEN].tolist()))
        roles = _ROLES.take(codes)
    return codes, opens_word(roles).nonzero()[0]


def _learn(codes: Iterable[int]) -> None:
    for code in codes:
        folded, role, marks = describe(chr(code))
        _FOLDED[code] = folded
        for mark in marks:
            _COUNTERS[code, mark] = 1
        # Last, since it tells other threads that the row is whole.
        _ROLES[code] = role


def _powers(count: int) -> tuple[np.ndarray, np.ndarray]:
    powers = np.full(count, MULTIPLIER, np.uint32)
    inverses = np.full(count, pow(MULTIPLIER, -1, 1 << 32), np.uint32)
    powers[0] = inverses[0] = 1
    return powers.cumprod(dtype=np.uint32), inverses.cumprod(dtype=np.uint32)


_USUAL_POWERS = _powers(1 << 17)
_learn(range(128))
