"""Keeps junk out of a summary, and sentences that are not understood without the one before them."""

from nsum.model.backend import Array, Backend

JUNK_EXPONENT = 6.0
DANGLING = 0.8  # the share of its priority that a sentence which surely leans loses while the one before it is out
BRINGS = 1.5  # and the share that the one before gains once such a sentence is in
SHORT = 10  # a sentence of fewer words loses merit
SHORT_EXPONENT = 0.6


def fitness(xp: Backend, junk: Array, lengths: Array) -> Array:
    """What is left of each sentence's merit. A small chance of junk costs little, since real sentences have one too."""
    return (1 - junk * junk) ** JUNK_EXPONENT * xp.minimum(lengths / SHORT, 1.0) ** SHORT_EXPONENT


def leaning(leans: Array, after: Array) -> tuple[Array, Array]:
    """Return what is left of each member's priority at first, and the factor on it when another is chosen.

    `leans` and the first result are (..., members). `after` and the second are (..., members, members), and `after`
    tells by how many sentences the column's member comes after the row's.
    """
    lost = DANGLING * leans
    standing = 1 - lost
    return standing, 1 + (after == 1) * (lost / standing)[..., None, :] + (after == -1) * (BRINGS * leans)[..., None]
