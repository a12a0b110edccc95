"""Removes running headers and footers, page numbers and line numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from nsum.readers.pdf.lines import Line
from nsum.readers.pdf.pages import Page

_MARGIN = 0.2  # of the page's height
_MARGIN_ROWS = 3
_APART = 1.7  # ems between baselines, where the next line of a paragraph has less
_NUMBERED_LINES = 12
_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page |p\. ?|seite )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|von|de|/) ?\d+)?[-–— ]*")
_LINE_NUMBER = re.compile(r"(\d{1,5})(?: +|$)")


def without_furniture(pages: list[Page]) -> list[list[Line]]:
    """Return each page's other lines. Furniture repeats at one height in a margin, apart from the text."""
    margins = [list(_margin_lines(page)) for page in pages]
    keys = [[_key(line) for line in lines] for lines in margins]
    repeats = Counter([key for page_keys in keys for key in set(page_keys)])
    tried = Counter([place for page_keys in keys for place, _ in page_keys])
    repeated = Counter([key[0] for page_keys in keys for key in page_keys if repeats[key] > 1])
    kept = []
    for number, (page, lines, page_keys) in enumerate(zip(pages, margins, keys, strict=True), 1):
        furniture = {
            id(line)
            for line, key in zip(lines, page_keys, strict=True)
            if repeats[key] > max(1, min(tried[key[0]] // 4, 3))
            or _is_numbered(line.text, number)
            # Where most pages have a header, the one of a short chapter is a header too.
            or (repeated[key[0]] > max(2, tried[key[0]] / 2) and line.text[-1] != ".")
        }
        kept.append(_without_line_numbers([line for line in page.lines if id(line) not in furniture]))
    return kept if any(kept) else [page.lines for page in pages]


def _key(line: Line) -> tuple[tuple[int, float], str]:
    """What a header keeps from page to page. Sentences that differ in a number are different sentences."""
    wording = line.text.lstrip("0123456789 ") if line.text[-1] == "." else _DIGITS.sub("", line.text).strip()
    return (round(line.y / 2), line.size), wording


def _is_numbered(text: str, page_number: int) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(text)) or text.endswith(f" {page_number}")


def _margin_lines(page: Page) -> Iterator[Line]:
    lines = sorted(page.lines, key=attrgetter("y"))
    reach = _MARGIN * (page.top - page.bottom)
    yield from _outer_lines(lines, page.bottom, reach)
    yield from _outer_lines(lines[::-1], page.top, reach)


def _outer_lines(lines: list[Line], edge: float, reach: float) -> list[Line]:
    """Return the first few rows of `lines`, up to the last gap that sets them apart from the rest."""
    rows = apart = 0
    for index, line in enumerate(lines, 1):
        if abs(line.y - edge) > reach or rows == _MARGIN_ROWS:
            break
        step = abs(lines[index].y - line.y) / line.size if index < len(lines) else _APART
        rows += step > 0.5
        if step >= _APART:
            apart = index
            if not _PAGE_NUMBER.fullmatch(line.text) and line.text[-1] != ".":
                break
    return lines[:apart]


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Manuscripts and laws number their lines in the margin."""
    numbered = [(line, found) for line in lines if line.text[0].isdigit() and (found := _LINE_NUMBER.match(line.text))]
    if len(numbered) < max(_NUMBERED_LINES, len(lines) // 3):
        return lines
    values = [int(found[1]) for _, found in numbered]
    steps = [False, *[second == first + 1 for first, second in pairwise(values)], False]
    counting = [entry for entry, around in zip(numbered, pairwise(steps), strict=True) if any(around)]
    if len(counting) < 0.8 * len(numbered):
        return lines
    for line, found in counting:
        line.text = line.text[found.end() :]
        if line.cells:
            line.left, line.cells = line.cells[1].left, line.cells[1:] if len(line.cells) > 2 else None
    return [line for line in lines if line.text]
