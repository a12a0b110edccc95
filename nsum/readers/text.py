"""Plain text."""

from nsum.document import Document, Kind
from nsum.text.plain import plain_document


def parse_document(text: str) -> Document:
    document = plain_document(text)
    if document.kinds is not None or document.turns:
        return document
    # A Document without kinds may hold raw text, so a summarizer would clean it again.
    return Document(document.text, document.title, kinds=(Kind.TEXT,) * (document.text.count("\n") + 1))
