"""Groups each document's sentences into pages of a fixed length."""

from typing import NamedTuple

from nsum.arrays import Array, Backend
from nsum.split import HEADING


class Pages(NamedTuple):
    sentences: Array  # (sentences,) the segments that are not headings
    bounds: Array  # (pages + 1,) where each page begins in `sentences`
    document_bounds: Array  # (documents + 1,) where each document begins in `sentences`


def paginate(xp: Backend, roles: Array, segment_bounds: Array, page_len: int) -> Pages:
    is_sentence = roles != HEADING
    sentences = xp.where(is_sentence)
    before = xp.concatenate([segment_bounds[:1], is_sentence.cumsum(0)])
    documents = xp.Runs(xp.take(before, segment_bounds), sentences)
    place = xp.indices(sentences) - documents.spread(documents.starts)
    return Pages(sentences, xp.concatenate([xp.where(place % page_len == 0), before[-1:]]), documents.bounds)


def padded(xp: Backend, pages: Array, vectors: Array, slots: Array) -> tuple[Array, Array]:
    """Return `vectors` (sentences, dim) as zero-padded pages (pages, page_len, dim), and their mask (pages, page_len).

    `pages` is the Runs of Pages.bounds, and `slots` is 0 to page_len - 1.
    """
    filled = slots < pages.sizes[:, None]
    mask = xp.floats(filled)
    return vectors[(pages.starts[:, None] + slots) * filled] * mask[:, :, None], mask
