"""The two networks. Each has one hidden layer and gives each sentence its probability of being in the summary.

From the mean of that layer each also says how to weigh the document's words, which selection uses to tell new content
from repetition.
"""

from collections.abc import Mapping
from typing import NamedTuple

from nsum.model.backend import Array, Backend, Runs
from nsum.model.encode import Encoded
from nsum.model.features import features
from nsum.model.pages import Outline, outline, padded

Weights = Mapping[str, Array]  # `shapes.weight_shapes` lists them

OUTPUTS = (
    "summary",  # the sentence belongs in the summary
    "key",  # it would serve well in one
    "junk",  # it is a greeting, boilerplate, a caption or the like
    "leans",  # it is not understood without the sentence before
)
SUMMARY, KEY, JUNK, LEANS = range(len(OUTPUTS))
WORD_OUTPUTS = 3
VECTORS = ("mean", "first", "second")  # of a sentence's words; how it opens tells whether it leans
CONTEXTS = ("before", "after", "heading", "page", "document")


class Scores(NamedTuple):
    outputs: Array  # (segments, OUTPUTS) probabilities; a heading's mean nothing
    lengths: Array  # (segments,) as in Features, like `terms`
    sizes: Array  # (segments,) its words, the marker included
    terms: Array  # (words, 2)
    # (words, WORD_OUTPUTS) that a reference summary has the word's stem, that it has the bigram that the word begins,
    # and that it has the stem once more than any number of times that it is known to
    chances: Array


def score(xp: Backend, weights: Weights, text: Encoded, page_len: int) -> Scores:
    """Run the whole model. Beside the network's, `weights` holds "vectors" and "rarity"."""
    layout = outline(xp, text.roles, text.segment_bounds, page_len)
    segments, documents = word_runs(xp, text)
    found = features(xp, text, layout, segments, documents, weights["rarity"])
    word_vectors = xp.look_up(weights["vectors"], text.ids)
    vectors = segments.mean(word_vectors)
    if "digest" in weights:
        opening_ids = [xp.take(text.ids, at) for at in opening_words(xp, segments.starts, segments.sizes)]
        openings = [xp.take(weights["vectors"], ids) for ids in opening_ids]
        hidden = tied_hidden(xp, weights, xp.concatenate([found.statistics, vectors, *openings], 1), layout)
        logits, summary = tied_output(weights, hidden, layout)
        outputs = sigmoid(xp, logits)
    else:
        log_probabilities, summary = dense(xp, weights, vectors, layout)
        probabilities = xp.exp(xp.minimum(log_probabilities, 0.0))[:, None]
        outputs = xp.concatenate([probabilities, *[probabilities * 0 + 0.5] * (len(OUTPUTS) - 1)], 1)  # no opinion
    chances = sigmoid(xp, word_logits(weights, summary, documents, word_vectors, found.word_statistics))
    return Scores(outputs, found.lengths, segments.sizes, found.terms, chances)


def opening_words(xp: Backend, starts: Array, sizes: Array) -> list[Array]:
    """Where each segment's first and second word stand, after its marker. A shorter one repeats its last."""
    last = starts + sizes - 1
    return [xp.minimum(starts + place, last) for place in (1, 2)]


def word_runs(xp: Backend, text: Encoded) -> tuple[Runs, Runs]:
    """The words of each segment, and of each document."""
    return xp.runs(text.word_bounds, text.ids), xp.runs(xp.take(text.word_bounds, text.segment_bounds), text.ids)


def tied_hidden(xp: Backend, weights: Weights, inputs: Array, layout: Outline) -> Array:
    """The hidden layer (segments, hidden), whose weights all slots of a page share.

    A slot sees its own `inputs` and a linear digest of its two neighbours, its heading, and the means of its page and
    its document. Padding would add nothing to any of these, so it is never built.
    """
    documents, sections, pages = layout.documents, layout.sections, layout.pages
    digest = documents.matmul(inputs, weights["digest"])
    headings, page_means = sections.repeat(xp.take(digest, sections.starts)), pages.repeat(pages.mean(digest))
    contexts = [*documents.neighbours(digest), headings, page_means, documents.repeat(documents.mean(digest))]
    seen = xp.concatenate([inputs, *contexts], 1)
    return xp.maximum(documents.matmul(seen, weights["input"]), 0.0)


def tied_output(weights: Weights, hidden: Array, layout: Outline) -> tuple[Array, Array]:
    """Return each segment's logits (segments, OUTPUTS), and each document's mean hidden layer."""
    logits = layout.documents.matmul(hidden, weights["output"]) + weights["output_bias"]
    return logits, layout.documents.mean(hidden)


def dense(xp: Backend, weights: Weights, vectors: Array, layout: Outline) -> tuple[Array, Array]:
    """Sinha, Yadav and Gahlot's network: a flattened page in, a softmax over its filled slots out.

    Return each segment's log probability, and each document's mean hidden layer.
    """
    pages, slots = layout.pages, xp.indices(weights["output_bias"])
    flat, mask = padded(xp, pages, vectors, slots)
    page_of = pages.repeat(xp.indices(pages.starts))
    documents = xp.runs(xp.concatenate([xp.take(page_of, layout.documents.starts), page_of[-1:] + 1]), mask)
    hidden = xp.tanh(documents.matmul(flat.reshape(-1, weights["input"].shape[0]), weights["input"]) + weights["bias"])
    logits = documents.matmul(hidden, weights["output"]) + weights["output_bias"]
    logits = 30 * xp.tanh(logits / 30)  # keeps exp finite
    log_probabilities = logits - xp.log((xp.exp(logits) * mask).sum(1))[:, None]
    return log_probabilities[page_of, pages.places(xp.indices(page_of))], documents.mean(hidden)


def word_logits(weights: Weights, summary: Array, documents: Runs, vectors: Array, statistics: Array) -> Array:
    """The logits of Scores.chances: linear in a word's vector and statistics, with slopes that the document sets."""
    dim = weights["vectors"].shape[1]
    slopes = summary[:, None] @ weights["word_output"] + weights["word_bias"]
    slopes = slopes.reshape(-1, dim + statistics.shape[1], WORD_OUTPUTS)
    return documents.matmul(vectors, slopes[:, :dim]) + documents.matmul(statistics, slopes[:, dim:])


def sigmoid(xp: Backend, logits: Array) -> Array:
    return xp.tanh(logits * 0.5) * 0.4999999 + 0.5  # never overflows, and never reaches 0
