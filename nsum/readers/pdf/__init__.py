"""PDF, which holds only glyphs and their places. The stages: pages, lines, furniture, columns, paragraphs, hyphens."""

from nsum.document import Document
from nsum.errors import InputError
from nsum.readers.pdf.columns import in_reading_order
from nsum.readers.pdf.furniture import without_furniture
from nsum.readers.pdf.pages import Page, read_pages
from nsum.readers.pdf.paragraphs import find_paragraphs
from nsum.readers.pdf.wording import write_document

_SCANNED_SHARE = 0.8  # of the pages; the rest may be a library's cover sheet
_SAMPLE_LINES = 300


def parse_document(data: bytes) -> Document:
    pages = read_pages(data)
    _check_text_layer(pages)
    ordered = [in_reading_order(lines) for lines in without_furniture(pages)]
    return write_document(find_paragraphs(ordered), len(pages))


def _check_text_layer(pages: list[Page]) -> None:
    lines = [line for page in pages for line in page.lines]
    if not lines or sum([page.is_scan for page in pages]) >= _SCANNED_SHARE * len(pages):
        raise InputError("it has no text layer, so it is blank or a scan; run OCR on it first, as with ocrmypdf")
    sample = "".join([line.text for line in lines[:: len(lines) // _SAMPLE_LINES + 1]])
    unreadable = sum([sample.count(character) for character in set(sample) if _is_unmapped(character)])
    if unreadable > 0.25 * len(sample):
        raise InputError(
            "its fonts do not say which letters they draw; run OCR on it first, as with ocrmypdf --force-ocr"
        )


def _is_unmapped(character: str) -> bool:
    return character == "\ufffd" or not (character.isprintable() or character.isspace())
