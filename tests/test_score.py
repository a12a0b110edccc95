import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nsum.document import Document
from nsum.model import SHIPPED, arrays, load, tensors
from nsum.model.encode import Encoded, encode
from nsum.model.network import score
from nsum.model.pages import outline, padded
from nsum.text.sentences import split


def assert_backends_agree(model, texts, word_tolerance=1e-4):
    text = encode([split(Document(text)) for text in texts], model.vocabulary)
    ours = score(arrays, model.weights, text, model.page_len)
    weights = {name: torch.tensor(weight) for name, weight in model.weights.items()}
    theirs = score(tensors, weights, Encoded(*map(torch.tensor, text)), model.page_len)
    np.testing.assert_allclose(ours.outputs, theirs.outputs, atol=1e-5)
    np.testing.assert_allclose(ours.chances, theirs.chances, atol=word_tolerance)


def test_numpy_and_torch_agree(tiny_model, article):
    for model in load(tiny_model), load(SHIPPED):
        assert_backends_agree(model, [article])
        assert_backends_agree(model, ["One.", article, "渡轮清晨离开港口。Паром ушёл.", article * 3])


@given(st.lists(st.integers(0, 5), min_size=1, max_size=30))
def test_occurrences_match_a_plain_count(keys):
    expected = [
        [keys.index(key) for key in keys],
        [max((at for at in range(index) if keys[at] == key), default=-1) for index, key in enumerate(keys)],
        [len(keys) - 1 - keys[::-1].index(key) for key in keys],
        [keys.count(key) for key in keys],
    ]
    assert [found.tolist() for found in arrays.occurrences(np.array(keys))] == expected
    assert [found.tolist() for found in tensors.occurrences(torch.tensor(keys))] == expected


def test_pages_are_zero_padded_and_never_span_documents():
    pages = outline(arrays, np.zeros(7, int), np.array([0, 4, 7]), 3).pages
    vectors, mask = padded(arrays, pages, np.arange(1.0, 8)[:, None], np.arange(3))
    assert vectors[:, :, 0].tolist() == [[1, 2, 3], [4, 0, 0], [5, 6, 7]]
    assert mask.tolist() == [[1, 1, 1], [1, 0, 0], [1, 1, 1]]


def test_padding_never_changes_a_score(tiny_model):
    model = load(tiny_model)
    text = encode([split(Document("The river rose. The cellar flooded. Bakers kept count."))], model.vocabulary)
    weights, page_len = dict(model.weights), model.page_len
    if "digest" in weights:
        page_len = 200
    else:  # the weights of the padded slots
        weights["input"] = np.concatenate([weights["input"][: 3 * 6], weights["input"][3 * 6 :] + 9])
        weights["output_bias"] = weights["output_bias"] + 9 * (np.arange(page_len, dtype=np.float32) >= 3)
    before = score(arrays, model.weights, text, model.page_len).outputs[:, 0]
    assert score(arrays, weights, text, page_len).outputs[:, 0] == pytest.approx(before, abs=1e-6)
    assert "digest" in weights or before.sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("copies", [[1], [1, 2], [30]])
def test_vectors_that_are_copied_a_slice_at_a_time_give_the_same_scores(tiny_model, article, monkeypatch, copies):
    for model in load(tiny_model), load(SHIPPED):
        text = encode([split(Document("\n".join([article] * count))) for count in copies], model.vocabulary)
        found = []
        for most in 0, len(text.ids):
            monkeypatch.setattr(arrays, "_MOST_COPIED_ROWS", most)
            found.append(score(arrays, model.weights, text, model.page_len))
        np.testing.assert_equal(*found)


def test_a_long_document_is_pooled_in_slices_to_the_same_result(article):
    assert_backends_agree(load(SHIPPED), ["\n".join([article] * 30)], word_tolerance=1e-3)  # long sums round
