import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nsum
from nsum.text.offsets import source_spans

SENTENCES = [
    "The café on the quay will close in June.",
    "Yes.",
    "Its owner made the decision after the flood.",
    "The café on the quay will close in June.",
    "시장은 유감을 표했다.",
]
TEXT = "\n".join(SENTENCES)
SPANS = [
    (start := sum(len(earlier) + 1 for earlier in SENTENCES[:index]), start + len(sentence))
    for index, sentence in enumerate(SENTENCES)
]


@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n", "\n[00:01:02] ", "\n> ", "\nThe header: dropped.\n" * 40])
@pytest.mark.parametrize(
    "spell",
    [
        str,
        lambda sentence: unicodedata.normalize("NFD", sentence),
        lambda sentence: textwrap.fill(sentence, 20).replace("\n", "\r\n> "),
        lambda sentence: sentence.replace("decision", "deci-\n  sion").replace("quay", "qu\u00aday"),
        lambda sentence: sentence.replace(" ", "\x1b[0m\u00a0\x1b[32m"),
    ],
)
def test_each_span_is_found_where_it_was_written(gap, spell):
    source, expected = "", []
    for written in map(spell, SENTENCES):
        source += gap + written
        expected.append((len(source) - len(written), len(source)))
    assert source_spans(source, TEXT, SPANS) == expected
    assert source_spans(source, TEXT, SPANS[3:4]) == expected[3:4]


def test_what_cleaning_added_is_stepped_over():
    source = "Ann (0:01)\nWe sail at noon.\nBo (0:09)\nThe tide is wrong."
    text = "Ann: We sail at noon.\nBo: The tide is wrong."
    found = source_spans(source, text, [(5, 21), (26, 44)])
    assert [source[start:end] for start, end in found] == ["We sail at noon.", "The tide is wrong."]


@given(st.text("ab é\n", max_size=80), st.text("ab é\n", max_size=80))
def test_spans_stay_inside_any_source(source, text):
    for start, end in source_spans(source, text, [(0, len(text) // 2), (len(text) // 2, len(text))]):
        assert 0 <= start <= end <= len(source)


def test_spans_hold_across_the_blocks_of_a_long_text():
    source = "Caf\u0065\u0301\u00a0shut. " * 30_000
    text = "Café shut. " * 30_000
    assert source_spans(source, text, [(len(text) - 11, len(text) - 1)]) == [(len(source) - 12, len(source) - 1)]


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\u200b" * 40 + "\n"], ids=["none", "some", "most"])
def test_copies_far_apart_in_a_long_text_keep_their_own_places(gap):
    lines = ["The ferry left." if number % 700 == 0 else f"Boat {number} came in late." for number in range(2_101)]
    source = "\ufeff" + gap.join(lines)
    record = nsum.Summarizer(method="lead").analyze(source)._record
    for number in 0, 700, 701, 2_100:
        assert record(number, lines[number]).source_start == 1 + sum(len(line + gap) for line in lines[:number])


@pytest.mark.parametrize("copies", [2, 8, 9, 20])
@pytest.mark.parametrize("first", ["The ferry left.", "The\u00a0ferry left."])
def test_each_copy_of_a_sentence_has_its_own_place_in_the_source(first, copies):
    source = "\r\n".join([first] + ["The ferry left."] * (copies - 1))
    sentences = nsum.Summarizer(method="lead").analyze(source).sentences
    assert [sentence.source_start for sentence in sentences] == list(range(0, len(source), 17))
