"""Keeps a quotation or a remark in brackets in one piece. A mark without its partner encloses nothing."""

import re
from bisect import bisect_left, bisect_right
from functools import cache

_LONGEST = 600  # characters; a longer quotation is split, and two stray marks can hold no more than this
_SHORTEST_IN_BRACKETS = 8  # characters; passing over each "[12]" and "(a)" saves time in papers
_CLOSERS = dict(zip("“„«（「『《〈【", "”“»）」』》〉】", strict=True))
_BRACKETS = {"(": ")", "[": "]"}
_ASCII_OPENERS = "\"'(["
_OPENERS = f"{_ASCII_OPENERS}‘{''.join(_CLOSERS)}"


def drop_enclosed(text: str, places: list[int], unusual: str) -> list[int]:
    """Return the ascending `places` without those inside a quotation or brackets that open and close in one line.

    `unusual` holds the text's characters beyond ASCII.
    """
    enclosed: set[int] = set()
    for opener in _OPENERS if unusual else _ASCII_OPENERS:
        if opener in (text if opener <= "~" else unusual):
            for found in _enclosure(opener).finditer(text):
                begin, end = found.span()
                first = bisect_right(places, begin)
                if first < len(places) and places[first] < end and "\n" not in found[0]:
                    enclosed.update(places[first : bisect_left(places, end, first)])
    return [place for place in places if place not in enclosed] if enclosed else places


@cache
def _enclosure(opener: str) -> re.Pattern[str]:
    if opener == '"':
        return re.compile(rf'"(?<!\w")(?=[^\s.,;:)]|\.\.)[^"]{{1,{_LONGEST}}}+(?<![\s(])"(?!\w)')
    if opener in "'‘":
        # An apostrophe also stands in "the '90s" and "the bands' fans", so a quotation must close at punctuation.
        return re.compile(
            rf"{opener}(?<!\w.)(?!(?:em|n|til|tis|cause|[sdm]|re|ve|ll)\b)(?=[^\W\d])(?:[^'‘’\n]|(?<=\w)['’](?=\w)){{1,{_LONGEST}}}+"
            r"(?:(?<=[.,!?])['’]|['’](?=[.,]))"
        )
    closer, shortest = (_BRACKETS[opener], _SHORTEST_IN_BRACKETS) if opener in _BRACKETS else (_CLOSERS[opener], 1)
    return re.compile(rf"\{opener}[^\{opener}\{closer}]{{{shortest},{_LONGEST}}}+\{closer}")
