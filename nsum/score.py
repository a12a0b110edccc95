"""The two networks. Each has one hidden layer and gives each sentence its probability of being in the summary.

From the mean of that layer each also says how to weigh the document's words, which selection uses to tell new content
from repetition.
"""

from collections.abc import Mapping
from typing import NamedTuple

from nsum.arrays import Array, Backend
from nsum.encode import Encoded
from nsum.features import Features, features
from nsum.page import Pages, padded, paginate

Weights = Mapping[str, Array]  # `weight_shapes` lists them


class Scores(NamedTuple):
    probabilities: Array  # (sentences,)
    chances: Array  # (words, 2) that the summary has the word's stem, and that it has it once more given that
    features: Features
    pages: Pages


def weight_shapes(network: str, *, page_len: int, dim: int, hidden: int, context: int) -> dict[str, tuple[int, ...]]:
    """The weights of a network, apart from the word vectors."""
    from nsum.features import STATISTICS, WORD_STATISTICS

    words = {"word_output": (hidden, 2 * (dim + WORD_STATISTICS)), "word_bias": (2 * (dim + WORD_STATISTICS),)}
    if network == "dense":
        layer = {"input": (page_len * dim, hidden), "bias": (hidden,)}
        return layer | {"output": (hidden, page_len), "output_bias": (page_len,)} | words
    layer = {"input": (STATISTICS + dim, hidden), "digest": (STATISTICS + dim, context)}
    return layer | {"context": (4 * context, hidden), "output": (hidden, 1), "output_bias": (1,)} | words


def score(xp: Backend, weights: Weights, text: Encoded, page_len: int) -> Scores:
    """Run the whole model. Beside the network's, `weights` holds "vectors", "rarity" and "flag_bits"."""
    found = features(xp, text, weights["rarity"], weights["flag_bits"])
    pages = paginate(xp, text.roles, text.segment_bounds, page_len)
    word_vectors = xp.take(weights["vectors"], text.ids)
    vectors = xp.Runs(text.word_bounds, text.ids).mean(word_vectors)
    if "digest" in weights:
        hidden = tied_hidden(
            xp, weights, xp.concatenate([found.statistics, vectors], 1), found.sections, text.segment_bounds, pages
        )
        logits, summary = tied_output(xp, weights, hidden, pages)
        probabilities = sigmoid(xp, logits)
    else:
        log_probabilities, summary = dense(xp, weights, vectors, pages)
        probabilities = xp.exp(log_probabilities)
    documents = xp.Runs(xp.take(text.word_bounds, text.segment_bounds), text.ids)
    chances = sigmoid(xp, word_logits(weights, summary, documents, word_vectors, found.word_statistics))
    return Scores(probabilities, chances, found, pages)


def tied_hidden(
    xp: Backend, weights: Weights, inputs: Array, sections: Array, segment_bounds: Array, pages: Pages
) -> Array:
    """The hidden layer (sentences, hidden), whose weights all slots of a page share.

    A slot sees its own `inputs` and a linear digest of its two neighbours, its heading and its page's mean. Padding
    would add nothing to any of these, so it is never built.
    """
    segments = xp.Runs(segment_bounds, inputs)
    documents, page_runs = xp.Runs(pages.document_bounds, pages.sentences), xp.Runs(pages.bounds, pages.sentences)
    digest, own = segments.matmul(inputs, weights["digest"]), pages.sentences
    before = xp.maximum(own - 1, documents.spread(segments.starts))
    after = xp.minimum(own + 1, documents.spread(segment_bounds[1:] - 1))
    own_digest = xp.take(digest, own)
    page_mean = page_runs.spread(page_runs.mean(own_digest)) - own_digest
    around = [xp.take(digest, rows) for rows in (before, after, xp.take(sections, own))]
    context = documents.matmul(xp.concatenate([*around, page_mean], 1), weights["context"])
    return xp.maximum(documents.matmul(xp.take(inputs, own), weights["input"]) + context, 0)


def tied_output(xp: Backend, weights: Weights, hidden: Array, pages: Pages) -> tuple[Array, Array]:
    """Return each sentence's logit, and each document's mean hidden layer."""
    documents = xp.Runs(pages.document_bounds, hidden)
    return documents.matmul(hidden, weights["output"])[:, 0] + weights["output_bias"], documents.mean(hidden)


def dense(xp: Backend, weights: Weights, vectors: Array, pages: Pages) -> tuple[Array, Array]:
    """Sinha, Yadav and Gahlot's network: a flattened page in, a softmax over its filled slots out.

    Return each sentence's log probability, and each document's mean hidden layer.
    """
    page_runs = xp.Runs(pages.bounds, pages.sentences)
    flat, mask = padded(xp, page_runs, xp.take(vectors, pages.sentences), xp.indices(weights["output_bias"]))
    page_of = page_runs.spread(xp.indices(page_runs.starts)) + 0 * pages.sentences
    first_pages = xp.take(page_of, pages.document_bounds[:-1])
    documents = xp.Runs(xp.concatenate([first_pages, page_of[-1:] + 1]), mask)
    hidden = xp.tanh(documents.matmul(flat.reshape(-1, weights["input"].shape[0]), weights["input"]) + weights["bias"])
    logits = documents.matmul(hidden, weights["output"]) + weights["output_bias"]
    logits = 30 * xp.tanh(logits / 30)  # keeps exp finite
    log_probabilities = logits - xp.log((xp.exp(logits) * mask).sum(1))[:, None]
    return xp.take(log_probabilities.reshape(-1), xp.where(mask.reshape(-1) > 0)), documents.mean(hidden)


def word_logits(weights: Weights, summary: Array, documents: Array, vectors: Array, statistics: Array) -> Array:
    """The logits (words, 2) of Scores.chances: linear in a word's vector and statistics, with the document's slopes."""
    dim = weights["vectors"].shape[1]
    slopes = (summary[:, None] @ weights["word_output"] + weights["word_bias"]).reshape(
        -1, weights["word_bias"].shape[0] // 2, 2
    )
    return documents.matmul(vectors, slopes[:, :dim]) + documents.matmul(statistics, slopes[:, dim:])


def sigmoid(xp: Backend, logits: Array) -> Array:
    return 1 / (1 + xp.exp(xp.minimum(-logits, 60)))
