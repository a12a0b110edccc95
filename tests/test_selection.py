"""Selection on made-up scores, so that no model's taste decides."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nsum.model import arrays, tensors
from nsum.selection.budget import Budget
from nsum.selection.coverage import Content
from nsum.selection.greedy import Candidates, Request, choose, choose_each
from nsum.selection.priority import Rules, valued
from nsum.text.words import count_words

ALL = Rules(by_content=True, discount=True, repair=True)


def distinct(count, words=10):
    return [" ".join(f"w{index}x{word}" for word in range(words)) for index in range(count)]


def candidates(texts, merits, *, junk=(), leans=(), rules=ALL):
    """Each word is as likely as any other. `junk` and `leans` list sentences."""
    numbers = {}
    stems = np.array([numbers.setdefault(word, len(numbers)) for text in texts for word in text.split()])
    sizes = np.array([len(text.split()) for text in texts])
    terms = np.stack([stems, 250 + stems], 1)
    junk, leans = (np.where(np.isin(np.arange(len(texts)), listed), 0.95, 0.01) for listed in (junk, leans))
    content = Content(sizes.cumsum() - sizes, sizes, terms, np.full((len(stems), 3), 0.1, np.float32), junk, leans)
    return Candidates(texts, np.array(merits, float), sizes, content, rules)


def ranking(*arguments, budget=None, **options):
    return list(choose(candidates(*arguments, **options), budget or Budget()))


def test_merit_alone_gives_the_order():
    assert ranking(distinct(3), [0.2, 0.9, 0.5]) == [1, 2, 0]


def test_what_repeats_a_chosen_sentence_is_discounted():
    first, other = distinct(2)
    texts, merits = [first, first + " again", other], [0.9, 0.8, 0.5]
    assert ranking(texts, merits) == [0, 2, 1]
    assert ranking(texts, merits, rules=ALL._replace(discount=False)) == [0, 1, 2]


def test_a_near_copy_gives_way_to_a_much_weaker_sentence_but_a_partial_repeat_does_not():
    first, other, more = distinct(3)

    def sharing(count):
        return " ".join(first.split()[:count] + more.split()[count:])

    assert ranking([first, sharing(8), other], [0.9, 0.85, 0.1]) == [0, 2, 1]
    assert ranking([first, sharing(4), other], [0.9, 0.85, 0.1]) == [0, 1, 2]


def test_junk_comes_last_however_well_it_scores():
    assert ranking(distinct(3), [0.9, 0.2, 0.1], junk=[0]) == [1, 2, 0]
    assert ranking(distinct(3), [0.9, 0.2, 0.1], junk=[0], rules=ALL._replace(repair=False)) == [0, 1, 2]


def test_a_leaning_sentence_gives_way_until_the_one_before_it_is_in():
    assert ranking(distinct(4), [0.1, 0.8, 0.7, 0.6], leans=[1]) == [2, 3, 1, 0]
    assert ranking(distinct(4), [0.9, 0.8, 0.7, 0.6], leans=[1]) == [0, 1, 2, 3]


def test_a_leaning_sentence_that_is_taken_brings_the_one_before_it():
    assert ranking(distinct(3), [0.1, 0.9, 0.11], leans=[1]) == [1, 0, 2]
    assert ranking(distinct(3), [0.1, 0.9, 0.11]) == [1, 2, 0]


def test_the_first_sentence_has_nothing_to_lean_on():
    assert ranking(distinct(2), [0.8, 0.7], leans=[0]) == [0, 1]


def test_documents_that_are_valued_together_neither_lean_on_nor_repeat_each_other():
    whole = candidates(distinct(2) * 2, [0.8, 0.7, 0.8, 0.7], leans=[0, 2])
    starts, sizes, terms, chances, junk, leans = whole.content
    requests = []
    for own in slice(2), slice(2, 4):
        content = Content(starts[own], sizes[own], terms, chances, junk[own], leans[own])
        part = Candidates(whole.texts[own], whole.merits[own], whole.lengths[own], content, ALL)
        requests.append(Request(part, Budget(), None, part.texts.__getitem__))
    assert list(map(list, choose_each(requests))) == [[0, 1], [0, 1]]


def test_a_tight_budget_takes_a_real_sentence_that_fits_but_no_junk():
    texts, tight = [*distinct(1, 14), "a b c d e f g h"], Budget(words=9)
    assert ranking(texts, [0.9, 0.6], budget=tight) == [1]
    assert ranking(texts, [0.9, 0.6], junk=[1], budget=tight) == []  # so that the caller cuts the best


def test_the_end_of_a_budget_stays_empty_rather_than_take_a_weak_sentence():
    texts, merits = [*distinct(2, 20), "a b c d e f g h i j"], [0.9, 0.8, 0.1]
    assert ranking(texts, merits, budget=Budget(words=30)) == [0]
    assert ranking(texts, merits, budget=Budget(words=30, sentences=2)) == [0, 2]


@given(st.integers(1, 300), st.integers(1, 400), st.randoms())
def test_any_budget_holds_and_a_ranking_has_each_text_once(count, words, generator):
    texts = [" ".join(generator.choices("abcd", k=generator.randint(1, 6))) for _ in range(count)]
    merits = [generator.random() ** 9 for _ in texts]
    assert sorted(texts[index] for index in ranking(texts, merits)) == sorted(set(texts))
    assert sum(count_words(texts[index]) for index in ranking(texts, merits, budget=Budget(words=words))) <= words


def test_numpy_and_torch_value_a_pool_alike():
    texts = ["a b c d", "b c e", "f g a a", "h"]
    _, merits, lengths, content, _ = candidates(texts, [0.5, 0.4, 0.3, 0.2], leans=[1, 3])
    given = np.array([2, 0, 1, 3]), merits, lengths
    ours = valued(arrays, *given, content, ALL)
    theirs = valued(tensors, *map(torch.tensor, given), Content(*map(torch.tensor, content)), ALL)
    assert ours.priorities == pytest.approx(theirs.priorities.numpy(), rel=1e-5)
    assert ours.effects == pytest.approx(theirs.effects.numpy(), rel=1e-5)
