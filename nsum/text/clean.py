"""Cleans plain text: drops invisible characters and joins lines that only wrap."""

import re
import unicodedata

from nsum.text.characters import unusual_characters
from nsum.text.marks import COLOUR_CODE
from nsum.text.unwrap import unwrap

_MOST_PASSES = 10  # joined lines may show further breaks; real texts settle in two or three passes
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and Indic scripts
_ASCII_CONTROL = re.compile(r"[\x00-\x0c\x0e-\x1f\x7f]")  # but the carriage return, which only ends lines
_SOFT_HYPHEN_BREAK = re.compile("\u00ad *+(?:\r\n?|\n) *+(?=\\w)")


def clean(text: str) -> str:
    """Return `text` with one paragraph a line and no control or invisible characters. Clean text is unchanged."""
    unusual = unusual_characters(text)
    if _are_clean(unusual):
        lines = text.split("\n")
    else:
        lines = clean_lines(_SOFT_HYPHEN_BREAK.sub("", text), ascii_is_clean=not _ASCII_CONTROL.search(unusual))
    for _ in range(_MOST_PASSES):
        while lines and not lines[-1]:
            lines.pop()
        paragraphs = unwrap(lines)
        if len(paragraphs) == len(lines):
            break
        lines = [unicodedata.normalize("NFC", line) for line in paragraphs]  # an accent may have met its letter
    return "\n".join(lines)


def clean_lines(text: str, *, ascii_is_clean: bool = False) -> list[str]:
    """Return the lines of `text` with clean characters, but not yet joined where they wrap."""
    return [
        unicodedata.normalize("NFC", line if (ascii_is_clean and line.isascii()) or line.isprintable() else scrub(line))
        for line in text.splitlines()
    ]


def scrub(line: str) -> str:
    """Turn each kind of white space into a plain space, and drop control and invisible characters."""
    line = COLOUR_CODE.sub("", line)
    odd = [character for character in set(line) if not character.isprintable() and character not in _JOINERS]
    odd = [character for character in odd if unicodedata.category(character) != "Cn"]  # newer than this Python
    return line.translate({ord(character): " " if character.isspace() else None for character in odd})


def _are_clean(unusual: str) -> bool:
    return (
        unusual.isprintable()
        and unicodedata.is_normalized("NFC", unusual)
        and not any(map(unicodedata.combining, set(unusual)))
    )
