"""Splits a document into sentences and headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sentencex import segment

from nsum.document import Document, Kind
from nsum.layout import LIST_MARKER, line_kinds, scrub

# A segment's role, as the model reads it.
CONTINUES, OPENS_PARAGRAPH, HEADING = 0, 1, 2

_LONGEST_LINE = 10_000  # sentencex takes quadratic time in the quotes of one line
_LONGEST_SENTENCE = 1_000
_LONGEST_UNPUNCTUATED = 400
_RUN = re.compile(
    r".{40,600}?[.!?。！？](?:[\"”’)]*\s+(?![a-z\d])|(?<=[。！？]))|.{1,240}$|.{100,240}[;,，；]\s|.{1,180}\s|.{1,180}"
)
_PUNCTUATION = re.compile(r"[.,;:。，；、]")


class Segments(NamedTuple):
    """A document's sentences and headings, in order. A title comes first, as a heading."""

    texts: list[str]
    roles: list[int]
    starts: list[int]  # where each text begins in the document; -1 for a title from outside it

    def sentences(self) -> list[str]:
        return [text for text, role in zip(self.texts, self.roles, strict=True) if role != HEADING]


def split(document: Document, language: str = "en") -> Segments:
    """Return the segments of `document`, whose sentences follow the rules of `language` (a code such as "de")."""
    texts: list[str] = []
    roles: list[int] = []
    starts: list[int] = []
    lines = document.text.split("\n")
    line_start = 0
    for line, kind in zip(lines, line_kinds(document, lines), strict=True):
        if kind is Kind.TEXT:
            marker = None if line[0].isalpha() else LIST_MARKER.match(line)
            cursor = marker.end() if marker and marker.end() < len(line) else 0
            role = OPENS_PARAGRAPH
            for piece in _pieces(line[cursor:], language):
                if text := piece.strip():
                    cursor = line.find(text, cursor)
                    if role == CONTINUES and line[cursor - 1] == '"' and texts[-1].endswith(' "'):
                        # sentencex gave this sentence's opening quote to the one before.
                        texts[-1], text, cursor = texts[-1][:-1].rstrip(), f'"{text}', cursor - 1
                    texts.append(text)
                    roles.append(role)
                    starts.append(line_start + cursor)
                    cursor += len(text)
                    role = CONTINUES
        elif kind is not Kind.ASIDE and (text := line.strip()):
            texts.append(text)
            roles.append(HEADING if kind is Kind.HEADING else OPENS_PARAGRAPH)
            starts.append(line_start + line.find(text))
        line_start += len(line) + 1
    title = scrub(document.title).strip() if document.title else ""
    if title and texts and texts[0] != title:
        return Segments([title, *texts], [HEADING, *roles], [-1, *starts])
    return Segments(texts, roles, starts)


def _pieces(line: str, language: str) -> list[str]:
    if len(line) <= _LONGEST_UNPUNCTUATED:
        return segment(language, line)
    pieces = segment(language, line) if len(line) <= _LONGEST_LINE else list(_windowed(line, language))
    if max(map(len, pieces)) <= _LONGEST_UNPUNCTUATED:
        return pieces
    return [run for piece in pieces for run in (_RUN.findall(piece) if _is_endless(piece) else [piece])]


def _windowed(line: str, language: str) -> Iterator[str]:
    start = 0
    while start + _LONGEST_LINE < len(line):
        window = line[start : start + _LONGEST_LINE]
        # The window's last piece is unfinished, so the next window begins with it.
        pieces = segment(language, window)[:-1] or _RUN.findall(window)[:-1]
        yield from pieces
        start += sum(map(len, pieces))
    yield from segment(language, line[start:])


def _is_endless(piece: str) -> bool:
    """Tell whether `piece` is a stretch of speech without punctuation, or sentences caught in a stray quote."""
    return len(piece) > _LONGEST_SENTENCE or (len(piece) > _LONGEST_UNPUNCTUATED and not _PUNCTUATION.search(piece))
