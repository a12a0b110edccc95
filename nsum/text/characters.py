"""Picks out a text's few characters beyond plain ASCII, so that a search for one need not read all the others."""

import numpy as np

_PLAIN_BYTES = bytes([ord("\n"), *range(ord(" "), ord("~") + 1)])
_BLOCK = 50_000  # characters, whose arrays stay in the processor's cache


def unusual_characters(text: str) -> str:
    """Return `text` without its printable ASCII characters and its line feeds."""
    if text.isascii():
        return text.encode().translate(None, _PLAIN_BYTES).decode()
    if len(text) > _BLOCK:
        return "".join([unusual_characters(text[start : start + _BLOCK]) for start in range(0, len(text), _BLOCK)])
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    unusual = codes[codes - ord(" ") > ord("~") - ord(" ")]  # a code below the space's wraps around
    return unusual.tobytes().decode("utf-32-le", "surrogatepass").replace("\n", "")
