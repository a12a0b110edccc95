"""Picks out a text's few characters beyond plain ASCII, so that a search for one need not read all the others."""

_PLAIN_BYTES = bytes([ord("\n"), *range(ord(" "), ord("~") + 1)])


def unusual_characters(text: str) -> str:
    """Return `text` without its printable ASCII characters and its line feeds."""
    return text.encode("utf-8", "surrogatepass").translate(None, _PLAIN_BYTES).decode("utf-8", "surrogatepass")
