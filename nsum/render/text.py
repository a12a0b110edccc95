"""Text that is safe to print in a terminal."""

import re

from nsum.document import Summary

NO_MATCH = "nothing matches the query, so this is the general summary"

# Control characters, the marks that reverse the text after them, and bytes of a file name that did not decode.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_DIM, _MARKED, _RESET = "\x1b[2m", "\x1b[30;103m", "\x1b[0m"


def printable(text: str) -> str:
    """Return `text` with nothing that a terminal would obey, but for tabs and line feeds."""
    return UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Return a name or a message as one printable line."""
    return printable(text).replace("\n", " ")


def plain(summary: Summary) -> str:
    """One sentence a line."""
    return printable(summary.text) + "\n"


def highlighted(summary: Summary, *, color: bool) -> str:
    """The whole document, with the chosen sentences in colour or else [[in brackets]]."""
    opening, closing = (_RESET + _MARKED, _RESET + _DIM) if color else ("[[", "]]")
    text = printable(summary.document.text)  # one character for one, so the offsets hold
    parts, position = [], 0
    for sentence in summary.sentences:
        parts += [text[position : sentence.start], opening, text[sentence.start : sentence.end], closing]
        position = sentence.end
    body = "".join([*parts, text[position:]]).strip("\n").replace("\n", "\n\n")
    return f"{_DIM}{body}{_RESET}\n" if color else f"{body}\n"
