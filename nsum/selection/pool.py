"""Which sentences are compared with each other. A pool of the best remaining ones keeps the time linear."""

from collections.abc import Iterator, Sequence

import numpy as np

from nsum.selection.budget import UNLIMITED

SMALLEST, LARGEST = 8, 128
WORDS_A_MEMBER = 10  # of a budget; that is two or three members for each sentence that it holds, and more gain nothing
_LARGEST_WITHOUT_BUDGET = 48


def pool_size(words: int, sentences: int) -> int:
    """Without a budget of words only the document counts, so that a summary of n sentences starts the ranking."""
    if words == UNLIMITED:
        return min(max(sentences // 4, SMALLEST), _LARGEST_WITHOUT_BUDGET)
    return min(max(words // WORDS_A_MEMBER, SMALLEST), LARGEST)


def distinct_best_first(texts: Sequence[str], merits: np.ndarray, among: np.ndarray | None) -> Iterator[int]:
    """Lazily yield the sentences of `among` (None for all). Of those with the same text, only the best counts."""
    order = (-merits).argsort(kind="stable") if among is None else among[(-merits[among]).argsort(kind="stable")]
    seen: set[str] = set()
    for index in order.tolist():
        if (key := texts[index].casefold()) not in seen:
            seen.add(key)
            yield index
