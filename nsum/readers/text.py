"""Plain text."""

from nsum.document import Document
from nsum.layout import clean


def parse_document(text: str) -> Document:
    return Document(clean(text))
