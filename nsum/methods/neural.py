"""The network's own scores."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from nsum.methods.scored import Method, Scored, Split
from nsum.model import Model, arrays, shipped
from nsum.model.backend import Array
from nsum.model.encode import encode
from nsum.model.long_documents import is_long, score_in_blocks
from nsum.model.network import JUNK, KEY, LEANS, SUMMARY, Scores, score
from nsum.selection.coverage import Content
from nsum.text.sentences import HEADING, Segments

# How much a sentence's two probabilities count beside the words that it adds.
SUMMARY_EXPONENT, KEY_EXPONENT = 0.8, 0.45


def load(model: Model, encoder: str | None) -> Method:
    return partial(score_together, model)


def merits_of(outputs: Array) -> Array:
    return outputs[:, SUMMARY] ** SUMMARY_EXPONENT * outputs[:, KEY] ** KEY_EXPONENT


def score_together(model: Model, splits: Sequence[Split]) -> list[Scored]:
    """Run the network once on all the documents."""
    documents = [segments for segments, _ in splits]
    if len(documents) > 1 and any(map(is_long, documents)):
        return [scored for split in splits for scored in score_together(model, [split])]
    outputs, lengths, sizes, terms, chances = _scores(model, documents)
    judged = outputs if model.judges else _scores(shipped(), documents).outputs
    merits, starts = merits_of(outputs), sizes.cumsum() - sizes
    found = []
    for segments, end in zip(documents, accumulate(len(segments.roles) for segments in documents), strict=True):
        start = end - len(segments.roles)
        own: slice | np.ndarray = slice(start, end)
        if HEADING in segments.roles:
            own = (np.array(segments.roles) != HEADING).nonzero()[0] + start
        content = partial(Content, starts[own], sizes[own], terms, chances, judged[own, JUNK], judged[own, LEANS])
        found.append(Scored(outputs[own, SUMMARY], merits[own], lengths[own], content, learned=True))
    return found


def _scores(model: Model, documents: list[Segments]) -> Scores:
    if len(documents) == 1 and is_long(documents[0]):
        return score_in_blocks(model, documents[0])
    return score(arrays, model.weights, encode(documents, model.vocabulary), model.page_len)
