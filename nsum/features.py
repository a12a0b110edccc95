"""The statistics of each word and segment. They hold in any language and take time linear in the document."""

from typing import Any, NamedTuple

from nsum.arrays import Array, Backend
from nsum.encode import Encoded
from nsum.page import Outline
from nsum.vocabulary import UNKNOWN_ROWS

WORD_STATISTICS = 20
STATISTICS = 66
FLAG_BITS = [[float(flags >> bit & 1) for bit in range(8)] for flags in range(256)]


class Features(NamedTuple):
    statistics: Array  # (segments, STATISTICS); the first is always 1
    lengths: Array  # (segments,) about as many words as a budget counts
    word_statistics: Array  # (words, WORD_STATISTICS); the first is always 1
    terms: Array  # (2, words) a number below 2 * words for each word's stem, and for the bigram that it begins


def features(
    xp: Backend, text: Encoded, layout: Outline, segments: Any, documents: Any, rarity: Array, flag_bits: Array
) -> Features:
    """`segments` and `documents` are Runs of words, `rarity` is the vocabulary's and `flag_bits` FLAG_BITS."""
    by_word, terms = _word_statistics(xp, text, layout, segments, documents, rarity)
    means = segments.mean(by_word)
    # Whether a sentence is central depends on the others, so the means are also standardized in the document.
    whole = layout.documents
    centered = means - whole.spread(whole.mean(means))
    standardized = centered / whole.spread(whole.mean(centered * centered) + 1e-4) ** 0.5

    places, sections = layout.places, layout.sections
    in_section = layout.index - layout.openers
    remaining = whole.spread(whole.sizes) - places
    lengths = xp.maximum(text.spaces + 1, segments.sizes // 2)  # Chinese has no spaces
    counts = xp.rows(
        [places, in_section, remaining, sections.spread(sections.sizes) - in_section, segments.sizes, lengths]
    )
    counts = counts + 1
    marks = xp.take(flag_bits, text.flags)
    others = xp.rows(
        [
            xp.log(counts),
            1 / counts,
            counts[0] / (counts[0] + counts[2]),
            layout.headings,
            text.roles,
            xp.minimum(lengths, 80),
        ]
    )
    opening_marks = xp.take(marks, segments.starts)[:, 2:4]  # a quote or a bracket
    statistics = xp.concatenate([means, standardized, segments.mean(marks), opening_marks, others.T], 1)
    return Features(statistics, lengths, by_word, terms)


def _word_statistics(
    xp: Backend, text: Encoded, layout: Outline, segments: Any, documents: Any, rarity: Array
) -> tuple[Array, Array]:
    stems = documents.apart(text.stems)
    # Each document opens with the marker, so its last word pairs with a marker wherever it stands in a batch.
    pairs = stems * 257 + xp.concatenate([text.stems[1:], text.stems[:1]])
    found, previous = xp.occurrences(xp.concatenate([stems, pairs]))

    # In arrays (2, words), row 0 is about the word's stem and row 1 about the bigram that it begins.
    found, previous = found.reshape(3, 2, -1), previous.reshape(2, -1)
    rare = xp.take(rarity, text.ids)
    weight = xp.rows([rare, rare + xp.concatenate([rare[1:], rare[:1]])])
    frequency = xp.log(xp.floats(found[2]))
    salience = weight * frequency
    origins = (
        documents.spread(documents.starts) + xp.concatenate([documents.bounds[:1], documents.bounds[-1:]])[:, None]
    )
    places = xp.floats(found[:2] - origins)
    first_and_last = places / documents.spread(documents.weights[:, 0])
    late = first_and_last[1] * first_and_last[1]
    sentence_starts = segments.spread(segments.starts)
    statistics = xp.rows(
        [
            rare >= 0,
            rare,
            frequency,
            salience,
            (salience * first_and_last).reshape(4, -1),
            salience / (places[0] * 0.01 + 1),  # it stands in the document's opening
            salience * late * late,  # it stands in the document's close
            salience * (previous < 0),  # it is introduced here
            previous[0] >= sentence_starts,  # it stands earlier in this sentence
            text.ids < UNKNOWN_ROWS,
            rare * xp.take(segments.repeat(layout.headings), found[0, 0]),  # a heading introduced it
            salience[0] * frequency[0],
        ]
    )
    return statistics.T, found[0]
