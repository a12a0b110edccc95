"""How much input nsum takes. Each limit is far above a long book (a million words are 6 MB of text)."""

from nsum.errors import InputError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 200 * MEGABYTE  # one document, pictures included
MAX_TEXT_BYTES = 50 * MEGABYTE  # text or markup: a text file, a web page, a record, a PDF's text
MAX_WORD_XML_BYTES = 100 * MEGABYTE  # Word wraps each run of text in many tags
MAX_UNPACKED_BYTES = 400 * MEGABYTE  # everything inside a Word file
MAX_PDF_PAGES = 10_000
URL_SECONDS = 60  # for the whole download


def check_size(size: int, limit: int, what: str = "it") -> None:
    if size > limit:
        raise InputError(f"{what} is over the limit of {limit // MEGABYTE} MB; split it into parts")
