"""The greedy step, on arrays. The library and the exported files both run it, in a loop of their own."""

from typing import NamedTuple

from nsum.model.backend import Array, Backend
from nsum.selection.coverage import Content, coverage
from nsum.selection.repair import leaning

OVERHEAD = 4.0  # words that a sentence costs beyond its own, so that a summary is not all short ones
# A sentence that fits is taken only if it has this share of the best priority, whose sentence may be too long.
FIRST_SHARE = 0.2  # for the first choice: below that, the best sentence is cut instead
LATER_SHARE = 0.7  # later: below that, the end of the budget stays empty


class Rules(NamedTuple):
    by_content: bool  # value a sentence by the worth of its words for each word that it costs
    discount: bool  # lower what repeats a chosen sentence
    repair: bool  # avoid junk and sentences that dangle
    later_share: float = LATER_SHARE


class Pool(NamedTuple):
    """The few sentences that are compared with each other. A place is an index into them."""

    priorities: Array  # (..., members) before any choice
    effects: Array  # (..., members, members) a row holds the factors on all priorities when its member is chosen


def valued(
    xp: Backend, members: Array, merits: Array, words: Array, content: Content | None, rules: Rules, firsts: Array = 0
) -> Pool:
    """`members` are sentences' indices. `merits` and `words`, which each costs, are (members,) too.

    For several documents, all three are (pools, members), and `firsts` (pools, 1) is where each document begins.
    """
    after = members[..., None, :] - members[..., None]
    priorities, effects = merits, xp.floats(after != 0)
    if content and rules.discount:
        worth, left = coverage(xp, content, members)
        effects = effects * left
        if rules.by_content:
            priorities = priorities * worth / (words + OVERHEAD)
    if content and rules.repair:
        standing, changes = leaning(content.leans[members] * (members > firsts), after)
        priorities, effects = priorities * standing, effects * changes
    return Pool(priorities, effects)


def best_place(priorities: Array, fits: Array, share: Array) -> tuple[Array, Array]:
    """Return the place of the best member that `fits`, and whether to take it.

    After a choice, multiply the priorities by its row of `Pool.effects`.
    """
    fitting = priorities * fits
    place = fitting.argmax()
    return place, fitting[place] > share * priorities[priorities.argmax()]
