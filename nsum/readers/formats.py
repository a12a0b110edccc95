"""Tells a document's format, by its content first and its suffix second, and hands it to that format's reader."""

import re
from importlib import import_module

from nsum.document import Document
from nsum.errors import InputError
from nsum.readers import limits
from nsum.readers.decode import decode
from nsum.readers.sources import RECORD_SUFFIXES

_SUFFIXES = {
    **dict.fromkeys([".md", ".markdown", ".mdx", ".rmd", ".qmd"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
}
_OPENING = 2000  # characters that are looked at
_SIGNATURES = (
    r"(?P<duc><DOC>\s*<DOC(?:NO|ID))"
    r"|(?P<html>(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html|head|body|\?xml)\b)"
    r"|(?P<subtitles>WEBVTT\b|\d+\s+[\d:]+[,.]\d+ *-->)"
    r"|(?P<rtf>\{\\rtf)|(?P<postscript>%!PS)|(?P<mhtml>From: <Saved by )"
)
_UNNAMED_SIGNATURES = (  # for standard input, where no suffix helps
    r'(?P<records>\{"[^"\n]+": ?["\d\[{])'
    r"|(?P<markdown>---\r?\n\w+:|(?:.*?\n)?(?:#{1,6} \S|```))"
    r"|(?P<html><(?:p|div|article|h1)[ >])"
)
_REFUSALS = {
    "rtf": "it is RTF, which nsum does not read; save it as .docx or PDF",
    "postscript": "it is PostScript, which nsum does not read; convert it to PDF",
    "mhtml": "it is a single-file web archive, which nsum does not read; save the page as HTML",
    "records": "it holds rows, not one document; `nsum summarize` and `read_all` take it as a .jsonl or .csv file",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def parse(data: bytes, suffix: str) -> Document:
    if not data:
        return Document("")
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return _run("pdf", data)
    if data.startswith(b"PK\x03\x04"):
        return _run("docx", data)
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError("it is encrypted; save a copy without the password")
        raise InputError("it is in an old Office format, such as .doc; save it as .docx or PDF")
    if suffix in (".pdf", ".docx"):
        raise InputError(f"it is damaged, or not a {suffix[1:].upper()} file at all")
    limits.check_size(len(data), limits.MAX_TEXT_BYTES, "the text")
    text = decode(data)
    name = _text_format(text[:_OPENING].lstrip(), suffix)
    if name in _REFUSALS:
        raise InputError(_REFUSALS[name])
    return _run(name, text)


def _text_format(opening: str, suffix: str) -> str:
    if suffix in RECORD_SUFFIXES:
        return "records"
    # Compiling the patterns would be a noticeable part of a cold start on plain text.
    found = (
        None if opening[:1].isalpha() and not opening.startswith(("WEBVTT", "From:")) else _match(_SIGNATURES, opening)
    )
    return found or _SUFFIXES.get(suffix) or (not suffix and _match(_UNNAMED_SIGNATURES, opening)) or "text"


def _match(signatures: str, opening: str) -> str | None:
    found = re.match(signatures, opening, re.IGNORECASE | re.DOTALL)
    return found and found.lastgroup


def _run(name: str, content: str | bytes) -> Document:
    try:
        return import_module(f"nsum.readers.{name}").parse_document(content)
    except RecursionError as error:
        raise InputError("it is nested too deeply to read") from error
