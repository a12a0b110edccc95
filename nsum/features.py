"""The statistics of each word and segment. They hold in any language and take time linear in the document."""

from typing import NamedTuple

from nsum.arrays import Array, Backend
from nsum.encode import Encoded
from nsum.split import HEADING
from nsum.vocabulary import UNKNOWN_ROWS

WORD_STATISTICS = 8
STATISTICS = 62
FLAG_BITS = [[float(flags >> bit & 1) for bit in range(8)] for flags in range(256)]

_STANDARDIZED = 14  # the word statistics whose means are also given relative to the document
_PAIR_MULTIPLIER = 0x2545F491


class Features(NamedTuple):
    statistics: Array  # (segments, STATISTICS); the first is always 1
    sections: Array  # (segments,) the index of the heading above, or else of the document's first segment
    lengths: Array  # (segments,) about as many words as a budget counts
    word_statistics: Array  # (words, WORD_STATISTICS)
    terms: Array  # (2, words) the index of the first word with this stem; the same for the bigram, plus len(words)
    repeats: Array  # (words,) whether the stem stands earlier in the segment


def features(xp: Backend, text: Encoded, rarity: Array, flag_bits: Array) -> Features:
    """`xp` is nsum.arrays or nsum.tensors, `rarity` the vocabulary's, and `flag_bits` FLAG_BITS as an array."""
    segments = xp.Runs(text.word_bounds, text.ids)
    documents = xp.Runs(text.segment_bounds, text.roles)
    heading = text.roles == HEADING
    by_word, terms, repeats, size = _word_statistics(xp, text, segments, heading, rarity)
    means = segments.mean(by_word)

    # Whether a sentence is central depends on the others, so some means are also standardized in the document.
    centered = means[:, 1 : 1 + _STANDARDIZED]
    centered = centered - documents.spread(documents.mean(centered))
    standardized = centered * documents.spread((documents.mean(centered * centered) + 1e-5) ** -0.5)

    index = xp.indices(heading)
    place = index - documents.spread(documents.starts)
    section_bounds = xp.concatenate([xp.where(heading | (place == 0)), text.segment_bounds[-1:]])
    sections = xp.Runs(section_bounds, index)
    in_section = index - sections.spread(sections.starts)
    lengths = xp.maximum(text.spaces + 1, segments.sizes * 3 // 5)  # Chinese has no spaces
    counts = xp.columns(
        [
            place + 1,
            documents.spread(documents.sizes) - place,
            in_section + 1,
            sections.spread(section_bounds[1:]) - index,
            segments.sizes,
            lengths,
            documents.spread(size) + 0 * place,
        ]
    )
    openings = xp.take(text.flags, segments.starts)
    others = xp.columns(
        [heading, text.roles > 0, openings & 4, xp.minimum(lengths, 80), counts[:, 0] / (counts[:, 0] + counts[:, 1])]
    )
    marks = segments.mean(xp.take(flag_bits, text.flags))
    statistics = xp.concatenate([means, standardized, marks, xp.log(counts), 1 / counts, others], 1)
    return Features(statistics, index - in_section, lengths, by_word[:, :WORD_STATISTICS], terms, repeats)


def _word_statistics(
    xp: Backend, text: Encoded, segments: Array, heading: Array, rarity: Array
) -> tuple[Array, Array, Array, Array]:
    """Return the statistics (words, columns), Features.terms and .repeats, and each document's number of words."""
    documents = xp.Runs(xp.take(text.word_bounds, text.segment_bounds), text.ids)
    stems, index = text.stems, xp.indices(text.ids)
    # Each document opens with the marker, so its last word pairs with a marker wherever it stands in a batch.
    pairs = (stems * _PAIR_MULTIPLIER + xp.concatenate([stems[1:], stems[:1]])) & 0x7FFFFFFF
    apart = documents.spread(xp.indices(documents.starts) << 33)
    keys = xp.concatenate([stems + apart, pairs + (apart + (1 << 32))])
    first, previous, last, count = (found.reshape(2, -1) for found in xp.occurrences(keys))

    # From here on row 0 is about stems and row 1 about bigrams.
    own = xp.indices(keys).reshape(2, -1)
    start = own - (index - documents.spread(documents.starts))
    size = documents.spread(xp.floats(documents.sizes))
    rare = xp.take(rarity, text.ids)
    weight = xp.concatenate([rare, (rare + xp.concatenate([rare[1:], rare[:1]])) * 0.5]).reshape(2, -1)
    frequency = xp.log(xp.floats(count))
    salience = weight * frequency
    since, until = xp.floats(first - start), xp.floats(last - start) / size
    early = weight * (first < own) / (1 + since * 0.01)
    late = weight * (last > own) * (until * until) ** 2
    introduced = salience * (first == own)
    reach = weight * (until - since / size)
    in_heading = segments.spread(heading) & (index >= 0)
    headed = rare * xp.any_of(first[0], in_heading)
    repeats = previous[0] >= segments.spread(segments.starts)
    statistics = xp.columns(
        [
            index >= 0,
            frequency[0],
            salience[0],
            rare,
            early[0],
            late[0],
            reach[0],
            headed,
            frequency[1],
            salience[1],
            early[1],
            late[1],
            reach[1],
            introduced[0],
            introduced[1],
            salience[0] * frequency[0],
            repeats,
            rare * since[0] / size,
            weight[1] * since[1] / size,
            text.ids < UNKNOWN_ROWS,
            rare * (index - previous[0] > 150),
        ]
    )
    return statistics, first, repeats, documents.sizes
