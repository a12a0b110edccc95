"""Chooses sentences, best first, within a budget."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from nsum.budget import UNLIMITED, Budget
from nsum.coverage import Content, Coverage
from nsum.standalone import is_fragment, leans_back
from nsum.words import count_words

DANGLING = 0.8  # what is left of a sentence's priority while the one that it leans on is out
FRAGMENT = 0.7
FILLER = 0.4  # the end of a budget stays empty rather than take a sentence this far below the best that is too long
POOL_SIZES = (16, 128)


class Candidates(NamedTuple):
    """A document's sentences, as selection sees them."""

    texts: list[str]
    merits: np.ndarray  # (sentences,) above 0
    lengths: np.ndarray  # (sentences,) about as many words as a budget counts
    content: Content | None  # None: repetition costs nothing, though exact repeats are still dropped
    repair: bool  # avoid fragments and dangling openings


def choose(
    candidates: Candidates,
    budget: Budget,
    *,
    among: np.ndarray | None = None,
    wording: Callable[[str], str] = str,
) -> Iterator[int]:
    """Lazily yield sentences from `among` (by default all) while they fit. The budget counts their `wording`.

    Only a pool of the best remaining sentences is revalued after each choice, so the time is linear.
    """
    texts, merits, lengths, content, repair = candidates
    queue = (-merits).argsort(kind="stable") if among is None else among[(-merits[among]).argsort(kind="stable")]
    coverage = None if content is None else Coverage(content)
    pool_size = min(max(len(queue) // 4, POOL_SIZES[0]), POOL_SIZES[1])
    sentences, words, chars = budget.sentences, budget.words, budget.chars + 1
    chosen: set[int] = set()
    said: set[str] = set()
    pool = queue[:0]
    while len(pool) or len(queue):
        wanted = pool_size - len(pool)
        pool, queue = np.concatenate([pool, queue[:wanted]]), queue[wanted:]
        members = pool.tolist()
        pool_lengths = lengths.take(pool)
        worth = merits.take(pool)
        leaning: dict[int, int] = {}  # from a sentence to the place in the pool of the one that leans on it
        if repair:
            for place, index in enumerate(members):
                if index and index - 1 not in chosen and leans_back(texts[index]):
                    worth[place] *= DANGLING
                    leaning[index - 1] = place
                elif is_fragment(texts[index]):
                    worth[place] *= FRAGMENT
        if coverage:
            coverage.watch(pool, pool_lengths)
        best_left_out = 0.0
        turn = pool_size // 3 if len(queue) else len(members)  # choices before the pool is filled up
        while turn > 0:
            priorities = worth * coverage.gains() if coverage else worth.copy()
            # Deep into a long summary one choice hardly changes the next, so several share a valuation.
            step = 1 + len(chosen) // 32
            for place in (-priorities).argsort(kind="stable").tolist():
                priority, index = priorities.item(place), members[place]
                if not priority:
                    turn = 0
                    break
                if priority < FILLER * best_left_out and chosen and budget.sentences == UNLIMITED:
                    return
                worth[place] = 0
                text = wording(texts[index])
                # A sentence has at least one word, and counting them is the slow part.
                size = count_words(text) if words < UNLIMITED // 2 else 0
                if size > words or len(text) >= chars:
                    best_left_out = max(best_left_out, priority)
                    continue
                if (key := text.casefold()) in said:
                    continue
                yield index
                sentences, words, chars = sentences - 1, words - size, chars - len(text) - 1
                if not sentences or not words:
                    return
                said.add(key)
                chosen.add(index)
                best_left_out = 0.0
                if coverage:
                    coverage.add(index)
                if index in leaning:
                    worth[leaning[index]] /= DANGLING
                turn, step = turn - 1, step - 1
                if not step:
                    break
            else:
                turn = 0
        if best_left_out and chosen and budget.sentences == UNLIMITED:
            return  # nothing in the pool fits, and the rest is worse
        pool = pool[worth > 0]
