"""The errors that nsum raises on purpose. Each says what was found and what to do."""

from collections.abc import Iterator
from contextlib import contextmanager


class NsumError(Exception):
    """Base of every error that nsum raises on purpose."""


class InputError(NsumError, ValueError):
    """A document, a corpus or an option cannot be used."""


class ModelError(NsumError):
    """A model is missing, damaged or too new."""


class MissingExtraError(NsumError, ImportError):
    """A feature needs an extra that is not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that fixes it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(f'{feature} needs {error.name}: pip install ".[{extra}]" in a clone of nsum') from error
