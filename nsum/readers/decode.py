"""Bytes to text."""

import codecs
from contextlib import suppress

from nsum.errors import InputError


def encoding_of(data: bytes) -> str:
    """Name the codec of `data`, which may be only the start of a file. Binary data is an InputError."""
    # Loading chardet takes longer than loading NumPy, and valid UTF-8 leaves it nothing to decide.
    # NUL and ESC are the marks of UTF-16 and ISO-2022, whose bytes can be valid UTF-8 as well.
    if b"\0" not in data and b"\x1b" not in data:
        with suppress(UnicodeDecodeError):
            codecs.utf_8_decode(data)
            return "utf-8-sig"
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True, compat_names=False)
    if found["encoding"] is None:
        raise InputError(f"it is binary ({found['mime_type']}), not a kind of document that nsum reads")
    return found["encoding"]


def decode(data: bytes) -> str:
    """Return the text of a file in any usual encoding. Binary data is an InputError."""
    return data.decode(encoding_of(data), errors="replace")
