import pickle
import random
import textwrap
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nsum
from nsum import Document, InputError, Summarizer
from nsum.document import Kind, Turn
from nsum.model import long_documents
from nsum.text.words import count_words

NOUNS = [
    "river",
    "cellar",
    "flour",
    "baker",
    "ledger",
    "gauge",
    "wall",
    "pond",
    "mud",
    "town",
    "bridge",
    "mill",
    "storm",
    "road",
    "field",
    "barn",
    "quay",
    "boat",
    "net",
]


def filler(sentences, seed=0):
    generator = random.Random(seed)
    return ["The {} near the {} faces the {} by the {}.".format(*generator.sample(NOUNS, 4)) for _ in range(sentences)]


def indices(sentences):
    return [sentence.index for sentence in sentences]


PROSE = st.lists(
    st.sampled_from([*NOUNS[:5], "He", "But", "The", ".", ".", "?", "\n", "港口", "。", "(a)", " "]), max_size=120
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "words": st.integers(1, 40),
        "sentences": st.integers(1, 6),
        "chars": st.integers(1, 200),
        "ratio": st.floats(0.01, 1),
        "threshold": st.floats(0, 1),
        "per_page": st.integers(1, 9),
        "title": st.text(max_size=20),
        "query": st.text(max_size=20) | st.sampled_from(NOUNS),
        "trim": st.booleans(),
        "by_section": st.booleans(),
        "key_phrases": st.integers(1, 5),
        "discount": st.booleans(),
        "repair": st.booleans(),
    },
)


@pytest.mark.parametrize("method", ["neural", "lexrank"])
@given(text=st.text(st.characters(exclude_categories=())) | PROSE.map(" ".join), options=OPTIONS)
def test_any_text_keeps_every_promise(tiny_model, method, text, options):
    summarizer = Summarizer(tiny_model, method)
    summary = summarizer.summarize(text, **options)
    chosen, available = summary.sentences, len(summarizer.analyze(text).sentences)
    assert bool(chosen) == bool(summary.document.text.strip())
    assert indices(chosen) == sorted(set(indices(chosen)))
    assert len({sentence.text for sentence in chosen}) == len(chosen)
    assert all(summary.document.text[each.start : each.end] == each.text and 0 <= each.score <= 1 for each in chosen)
    assert count_words(summary.text) <= options.get("words", np.inf)
    assert len(summary.text) <= options.get("chars", np.inf)
    assert len(chosen) <= min(options.get("sentences", np.inf), max(1, options.get("ratio", 1) * available + 1e-6))
    worth = [each.relevance if summary.query_matched else each.score for each in chosen]
    assert len(chosen) == 1 or all(each >= options.get("threshold", 0) for each in worth)


@pytest.mark.parametrize("wanted", [1, 2, 7, 40, 300])
def test_a_count_of_sentences_is_the_start_of_the_ranking(wanted):
    text, summarizer = " ".join(dict.fromkeys(filler(400))), Summarizer()
    chosen = summarizer.summarize(text, sentences=wanted).sentences
    assert indices(chosen) == sorted(indices(islice(summarizer.rank(text), wanted)))
    assert len(chosen) == wanted


def test_a_generous_budget_takes_everything(article):
    everything = Summarizer().analyze(article).sentences
    for options in {"words": 10**30}, {"chars": 10**6}, {"ratio": 1}, {"threshold": 0}:
        assert list(nsum.summarize(article, **options).sentences) == everything


def test_a_long_budget_is_nearly_filled():
    assert 2_900 < count_words(nsum.summarize(filler(1_000), words=3_000).text) <= 3_000


def test_the_best_sentence_is_cut_when_none_fits():
    text = "The ferry left the harbour at dawn."
    assert [nsum.summarize(text, **limit).text for limit in ({"words": 3}, {"chars": 12}, {"chars": 2})] == [
        "The ferry left",
        "The ferry",
        "Th",
    ]
    assert nsum.summarize("渡轮清晨离开港口。", words=4).text == "渡轮清晨"


def test_the_default_length_suits_a_note_and_a_book():
    assert [len(nsum.summarize(filler(size)).sentences) for size in (3, 30, 20_000)] == [1, 4, 40]


def test_per_page_takes_the_best_of_each_page(tiny_model):
    summarizer, text = Summarizer(tiny_model, "lexrank"), filler(20)
    scored = summarizer.analyze(text).sentences
    best = [max((each for each in scored if each.page == page), key=lambda each: each.score) for page in range(3)]
    assert list(summarizer.summarize(text, per_page=1).sentences) == best


@pytest.mark.parametrize("per_page", [1, 3, 8, 50])
def test_per_page_repeats_until_the_budget_holds(tiny_model, per_page):
    assert 0 < count_words(Summarizer(tiny_model).summarize(filler(300), per_page=per_page, words=40).text) <= 40


def test_the_best_sentence_can_stand_on_the_last_page():
    key = f"The {', the '.join(NOUNS)}."
    summary = nsum.summarize([*filler(2_000), key], sentences=1, method="frequency")
    assert (summary.text, summary.sentences[0].page) == (key, 50)


def test_any_method_can_discount_what_repeats():
    text = [
        "The flood closed the town bridge and the town school on Tuesday.",
        "The flood closed the town bridge and the town school on Tuesday morning.",
        "Engineers will inspect the bridge for damage once the flood drops.",
    ]
    assert indices(nsum.summarize(text, sentences=2, method="frequency").sentences) == [0, 1]
    assert 2 in indices(nsum.summarize(text, sentences=2, method="frequency", discount=True).sentences)


def test_a_method_or_a_model_that_knows_no_junk_borrows_the_shipped_models_view(tiny_model, article):
    text = f"Good morning, everyone, and thank you all very much for joining us today.\n{article.partition(chr(10))[2]}"
    assert nsum.summarize(text, sentences=1, method="lead").text.startswith("Good morning")
    for options in {"method": "lead", "repair": True}, {"model": tiny_model}:
        assert "Good morning" not in nsum.summarize(text, sentences=5, **options).text


def test_a_very_long_document_is_scored_in_blocks_that_lose_nothing(tiny_model, monkeypatch):
    text, summarizer = list(dict.fromkeys(filler(500))), Summarizer(tiny_model)
    whole = summarizer.analyze(text).sentences
    monkeypatch.setattr(long_documents, "BLOCK_CHARACTERS", 5_000)
    monkeypatch.setattr(long_documents, "BLOCK_SEGMENTS", 100)
    in_blocks = summarizer.analyze(text).sentences
    assert [each.text for each in in_blocks] == text and in_blocks != whole
    assert summarizer.summarize(text, ratio=1).text == "\n".join(text)


def test_trimming_spends_the_saved_words():
    text = [f"{line[:-1]} (Venn et al., 2019; Pell and Tarn, 2020)." for line in filler(20)]
    plain, trimmed = (nsum.summarize(text, words=45, trim=trim) for trim in (False, True))
    assert len(trimmed.sentences) > len(plain.sentences)
    assert "Venn" not in trimmed.text and all("Venn" in each.text for each in trimmed.sentences)


def test_a_title_informs_the_model_and_is_never_picked(article):
    title, _, body = article.partition("\n")
    apart, inline, without = (
        Summarizer().analyze(*given[:1], title=given[1]) for given in [(body, title), (article, None), (body, None)]
    )
    assert [each.score for each in apart.sentences] == [each.score for each in inline.sentences]
    assert [each.score for each in apart.sentences] != [each.score for each in without.sentences]
    assert [each.text for each in apart.sentences] == [each.text for each in without.sentences]


def test_a_list_of_sentences_is_not_split_again():
    text = ["One. Two.", "no full stop", "Line\nbreak."]
    assert [each.text for each in Summarizer().analyze(text).sentences] == ["One. Two.", "no full stop", "Line break."]


def test_source_pages_follow_the_offsets():
    document = Document("First page ends. Second page begins.", page_starts=(0, 17))
    assert [each.source_page for each in Summarizer().analyze(document).sentences] == [1, 2]


@pytest.mark.parametrize(
    "options", [{}, {"words": 30}, {"words": 400}, {"ratio": 0.5, "query": "flour"}, {"per_page": 2}, {"repair": True}]
)
def test_many_gives_exactly_what_single_calls_give(tiny_model, article, options):
    texts = [article, "", "One.", filler(9), article[:900], "渡轮离开港口。港口很大。", " ".join(filler(3_000))] * 3
    texts += [filler(90), article, filler(80), filler(70)]  # pools of one size, which are valued together
    for summarizer in Summarizer(), Summarizer(tiny_model), Summarizer(method="lead"):
        assert list(summarizer.summarize_many(texts, **options)) == [
            summarizer.summarize(each, **options) for each in texts
        ]


def test_many_is_lazy_and_loses_nothing_before_a_bad_text():
    endless = (f"Boat {number} left." for number in count())
    assert next(Summarizer().summarize_many(endless)).text == "Boat 0 left."
    summaries = Summarizer().summarize_many(["Fine.", None])
    assert next(summaries).text == "Fine."
    with pytest.raises(InputError, match="NoneType"):
        next(summaries)


def test_a_summarizer_is_safe_across_threads_and_pickles_cheaply(tiny_model):
    summarizer = Summarizer(tiny_model)
    texts = [[*filler(50, seed), chr(0x5000 + seed) * 9] for seed in range(60)]
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(summarizer.summarize, texts))
    assert len(pickle.dumps(summarizer)) < 500
    assert together == list(map(pickle.loads(pickle.dumps(summarizer)).summarize, texts))


@pytest.mark.parametrize(
    "options",
    [
        *({name: value} for name in ("words", "sentences", "chars", "per_page") for value in (0, -1, 1.5, True, "3")),
        *({name: value} for name in ("ratio", "threshold") for value in (-0.1, 1.1, float("nan"), "0.5")),
        {"method": "magic"},
        {"language": "xx"},
        {"wrods": 3},
        {"ratio": 10**400},
        {"title": 3},
        {"query": ["a"]},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        nsum.summarize("The ferry left.", **options)


def test_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit is 50,000,000"):
        nsum.summarize("a" * 50_000_001)


def test_a_character_of_a_script_without_spaces_counts_for_three():
    with pytest.raises(InputError, match="counts for 50,000,001 characters"):
        nsum.summarize("港" * 16_666_667)


def test_an_endless_sentence_that_is_given_as_one_is_cut():
    long, endless = "rope " * 3_000 + "ends.", "rope " * 5_000 + "ends."
    texts = [sentence.text for sentence in nsum.Summarizer(method="lead").analyze([long, endless]).sentences]
    assert texts[0] == long
    assert " ".join(texts[1:]) == endless
    assert max(map(len, texts[1:])) <= 240


def test_too_many_short_lines_are_refused():
    with pytest.raises(InputError, match="lines and sentences, and the limit is 2,000,000"):
        nsum.summarize("Yes.\n" * 2_000_001)


def test_a_small_integer_type_does_not_overflow(article):
    assert nsum.summarize(article, chars=np.uint8(255)) == nsum.summarize(article, chars=255)


def test_a_misspelt_option_fails_at_the_call_with_the_right_name():
    with pytest.raises(InputError, match="did you mean 'words'"):
        Summarizer().summarize_many(["One."], word=3)


def test_a_table_is_not_taken_for_its_column_names():
    class Table(list):
        columns = ("id", "text")

    for table in Table(["id", "text"]), {"id": [1], "text": ["The ferry left."]}:
        with pytest.raises(InputError, match="one column"):
            Summarizer().summarize_many(table)


def test_an_empty_cell_is_named_by_its_position():
    with pytest.raises(InputError, match=r"texts\[2\].*NaN"):
        list(Summarizer().summarize_many(["One.", "Two.", float("nan")]))


def test_a_callers_document_is_cleaned(article):
    raw = article.replace("\n", "\r\n").replace("flood", "flo\u200bod")
    assert nsum.summarize(Document(raw), words=80).sentences == nsum.summarize(raw, words=80).sentences
    laid_out = Document("The ferry\x1b left.\r\nFog came.", kinds=(Kind.SENTENCE,) * 2)
    assert nsum.summarize(laid_out, sentences=2).text == "The ferry  left.\nFog came."


def test_offsets_lead_into_the_callers_own_string(article):
    raw = "\r\n\r\n".join("\r\n".join(textwrap.wrap(line, 70)) for line in article.split("\n"))
    for sentence in [*Summarizer().analyze(raw).sentences, *nsum.summarize(raw, words=3).sentences]:
        assert raw[sentence.source_start : sentence.source_end].split() == sentence.text.split()


def test_each_document_gets_its_own_language(article):
    german = "Der Stadtrat hat am 3. Oktober den Bau einer neuen Brücke über den Fluss beschlossen."
    found = list(Summarizer().summarize_many([article, german, "Ok."]))
    assert [summary.language for summary in found] == ["en", "de", "en"] and found[1].text == german
    assert nsum.summarize(german, language="fra").language == "fr"


def test_a_sentence_is_trimmed_before_it_is_cut():
    summary = nsum.summarize("The ferry (built in Oslo in 1990) left the harbour at dawn.", words=5, trim=True)
    assert summary.text == "The ferry left the harbour"


def test_a_conversations_sentence_is_printed_and_counted_with_its_speaker_and_time():
    text = "We sail on Monday at dawn.\nThe fog will have lifted by then."
    document = Document(text, turns=(Turn(0, 0, "Ann Lee", 65.2), Turn(27, 27, "Bo", 3700)))
    lines = ["[1:05] Ann Lee: We sail on Monday at dawn.", "[1:01:40] Bo: The fog will have lifted by then."]
    assert nsum.summarize(document, words=18).text.split("\n") == lines
    assert nsum.summarize(document, words=17).text in lines
