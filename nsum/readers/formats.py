"""Tells a document's format and hands it to that format's reader."""

from nsum.document import Document
from nsum.readers import limits
from nsum.readers.decode import decode


def parse(data: bytes, suffix: str) -> Document:
    from nsum.readers.text import parse_document

    limits.check_size(len(data), limits.MAX_TEXT_BYTES, "the text")
    return parse_document(decode(data))
