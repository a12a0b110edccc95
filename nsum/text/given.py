"""Turns whatever a caller gives as a text into a clean Document, within nsum's limits."""

import os
from collections.abc import Sequence
from dataclasses import replace

from nsum.document import Document, Kind
from nsum.errors import InputError
from nsum.text.characters import unusual_characters
from nsum.text.clean import scrub
from nsum.text.limits import check_length
from nsum.text.plain import plain_document

Text = str | Document | Sequence[str]


def as_document(text: Text, title: str | None = None) -> Document:
    if isinstance(text, str):
        check_length(text)
        document = plain_document(text)
    elif isinstance(text, Document):
        document = _cleaned(text)
    elif isinstance(text, (list, tuple)) and all(isinstance(sentence, str) for sentence in text):
        lines = [sentence if sentence.isprintable() else scrub(sentence) for sentence in text] or [""]
        document = Document("\n".join(lines), kinds=(Kind.SENTENCE,) * len(lines))
        check_length(document.text)
    else:
        raise InputError(f"text must be a string, a Document or a list of strings, got {_described(text)}")
    return document if title is None else replace(document, title=title)


def _cleaned(document: Document) -> Document:
    """A Document that a caller made may hold raw text."""
    text = document.text
    if not isinstance(text, str):
        raise InputError(f"a Document's text must be a string, got {_described(text)}")
    check_length(text)
    if document.kinds is None and not document.page_starts and not document.turns:
        plain = plain_document(text)
        return replace(
            document, text=plain.text, kinds=plain.kinds, turns=plain.turns, title=document.title or plain.title
        )
    if document.kinds is not None and len(document.kinds) != text.count("\n") + 1:
        raise InputError("a Document needs one kind for each line of its text")
    if (unusual := unusual_characters(text)).isprintable():
        return document
    # Its lines and offsets must stay, so each character that cleaning would drop becomes a space.
    odd = {ord(character): " " for character in set(unusual) if scrub(character) != character}
    return replace(document, text=text.translate(odd))


def _described(value: object) -> str:
    if isinstance(value, float) and value != value:
        return "NaN, as in an empty cell"
    hint = ": read a file with nsum.read(path)" if isinstance(value, (os.PathLike, bytes)) else ""
    return type(value).__name__ + hint
