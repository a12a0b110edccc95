import textwrap
import unicodedata

import pytest

from nsum.document import Document
from nsum.text.characters import unusual_characters
from nsum.text.clean import clean
from nsum.text.sentences import split


def sentences(text, language="en"):
    return split(Document(clean(text)), language).sentences()


def test_clean_text_is_unchanged(article):
    assert clean(article) == article.rstrip("\n")


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_wrapped_text_has_the_same_sentences(article, width, line_end):
    lines = [line for line in article.split("\n") if line]
    wrapped = "\n\n".join(textwrap.fill(line, width, break_on_hyphens=False) if "." in line else line for line in lines)
    assert sentences(wrapped.replace("\n", line_end)) == sentences(article)


def test_wrapped_chinese_is_joined_without_spaces():
    text = "市图书馆下个月将开放新的阅览室并且提供四十个座位和免费的网络。" * 4
    assert sentences("\n".join(textwrap.wrap(text, 24))) == sentences(text)


def test_the_unusual_characters_are_all_but_printable_ascii_and_line_feeds():
    assert unusual_characters("é\t ~\x7f\n\ud83d \ude00😀") == "é\t\x7f\ud83d\ude00😀"


def test_a_control_character_goes_from_a_line_of_ascii_between_windows_line_ends():
    assert clean("It\tis open.\r\nCome in.\x7f\r\n") == "It is open.\nCome in."


def test_invisible_characters_go_and_accents_are_composed():
    assert clean(unicodedata.normalize("NFD", "\ufeffThe ca\u00adfé\u00a0is \x1b[32mopen\x00.")) == "The café is open."
    assert clean("می\u200cرود") == "می\u200cرود"


@pytest.mark.parametrize(
    "text",
    [
        "Patients must not\ntake this medicine with alcohol. Keep it cool.",
        "Patients must not\n\ntake this medicine with alcohol.",
        "Never\ngive it to a child.",
        "Doctors advise against\ntaking it\nat night.",
        "Do not take it with\nWarfarin or alcohol.",
        "The fee may not exceed\n40 pounds a night.",
        "If it rains,\nthe fair is off.",
        "Die Tabletten dürfen nicht\nmit Alkohol genommen werden.",
    ],
)
def test_a_line_broken_in_a_sentence_is_joined(text):
    assert clean(text) == " ".join(text.split())


@pytest.mark.parametrize(
    "text",
    [
        "What to look for\nThe hull should be dry.",
        "Installation\npip installs it in a minute.",
        "How tarn works\ntarn reads the gauge.",
        "buy rope\npaint the hull\ncall the yard",
        "ann: we could go and\nbo: no.",
        "Chair: so we think that\nThe Clerk: It is late.",
        "You will need a\n- rope.",
    ],
)
def test_headings_lists_and_turns_keep_their_lines(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("con-\nsistent", "consistent"),
        ("con\u00ad\r\nsistent", "consistent"),
        ("well-\nknown", "well-known"),
        ("up-to-\ndate", "up-to-date"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("sea-\nwall, like the old sea-wall", "sea-wall, like the old sea-wall"),
        ("self-\nishness, as selfishness is", "selfishness, as selfishness is"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_in_a_compound(broken, whole):
    assert clean(f"The plan was {broken} in their view.") == f"The plan was {whole} in their view."


def test_superscripts_keep_their_meaning():
    assert clean("It holds 10⁶ cells\tper m².") == "It holds 10⁶ cells per m²."
