"""How much each sentence says, and how much of that another one says too."""

from typing import NamedTuple

from nsum.model.backend import Array, Backend

BIGRAM_WEIGHT = 1.8  # beside a word's 1
DISCOUNT = 0.8  # the share of what is repeated that a sentence loses; below 1, since several choices repeat one word
NEAR_COPY = 0.52  # a sentence that would lose this share only rewords another, so a high merit must not save it
LEAST_LEFT = 0.05  # of such a sentence
BUCKETS = 509  # terms are compared by their hashes' remainders; on the corpora that does as well as exact terms


class Content(NamedTuple):
    """What the network found in one document's sentences, beside their scores."""

    starts: Array  # (sentences,) where each one's words begin
    sizes: Array  # (sentences,)
    terms: Array  # (words, 2) as in nsum.model.features.Features
    chances: Array  # (words, 3) as in nsum.model.network.Scores
    junk: Array  # (sentences,) probabilities, as the next is
    leans: Array


OF_WORDS = ("terms", "chances")  # the fields of Content that documents share if they were scored together


def coverage(xp: Backend, content: Content, members: Array) -> tuple[Array, Array]:
    """Return the worth of each member's words, and what one leaves of another's.

    `members` and the first result are (..., members), and the second is (..., members, members).
    """
    flat = members.reshape(-1)
    sizes = xp.take(content.sizes, flat)
    owners = xp.owners(sizes)
    words = xp.take(xp.take(content.starts, flat) - sizes.cumsum(0) + sizes, owners) + xp.indices(owners)
    cells = (xp.take(content.terms, words).T % BUCKETS + owners * BUCKETS).reshape(-1)  # all stems, then all bigrams
    chances = xp.take(content.chances, words).T
    worths = chances[:2] ** 0.5  # the root, since the sentence's probability has counted the likeliest words

    def table(of_stems: Array, of_bigrams: Array) -> Array:
        sums = xp.summed(xp.concatenate([of_stems, of_bigrams]), cells, flat.shape[0] * BUCKETS)
        return sums.reshape(*members.shape, BUCKETS)

    offered = table(worths[0], worths[1] * BIGRAM_WEIGHT)
    used_up = table(1 - chances[2], chances[2] * 0 + 1)  # "the" is likely to stand again, and a name or a bigram is not
    worth = offered.sum(-1)
    lost = xp.row_products(used_up, offered) * (DISCOUNT / worth)[..., None, :]
    return worth, xp.maximum((1 - lost) * (lost < NEAR_COPY), LEAST_LEFT)
