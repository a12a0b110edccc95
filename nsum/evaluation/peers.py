"""Other libraries as Systems. One that shows its ranking is given its best case: the ranked terms."""

from collections.abc import Sequence
from importlib import import_module
from operator import itemgetter
from typing import Any

from nsum.errors import NsumError, needs_extra
from nsum.evaluation.systems import System, fill

_SUMY = {
    "sumy-luhn": ("luhn", "LuhnSummarizer"),
    "sumy-lsa": ("lsa", "LsaSummarizer"),
    "sumy-textrank": ("text_rank", "TextRankSummarizer"),
    "sumy-lexrank": ("lex_rank", "LexRankSummarizer"),
}


def load_peer(name: str) -> System:
    with needs_extra("peers", f"comparing with {name}"):
        return _lede() if name == "lede" else _summa() if name == "summa" else _sumy(*_SUMY[name])


def _lede() -> System:
    import lede

    def summarize(text: str, words: int) -> str:
        characters_a_word = len(text) / (text.count(" ") + 1)
        return lede.summarize(text, int(words * characters_a_word)).summary

    return summarize


def _summa() -> System:
    from summa import summarizer

    def summarize(text: str, words: int) -> str:
        scored = summarizer.summarize(text, ratio=1.0, scores=True, split=True)
        return fill(map(itemgetter(0), sorted(scored, key=itemgetter(1), reverse=True)), words)

    return summarize


def _sumy(module: str, kind: str) -> System:
    from sumy.nlp import stemmers, tokenizers
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.utils import get_stop_words

    try:
        tokenizer = tokenizers.Tokenizer("english")
    except LookupError:
        raise NsumError("sumy needs NLTK's sentence tables: python -m nltk.downloader punkt_tab") from None
    method = getattr(import_module(f"sumy.summarizers.{module}"), kind)(stemmers.Stemmer("english"))
    method.stop_words = get_stop_words("english")

    def summarize(text: str, words: int) -> str:
        ranking: list[str] = []

        def keep(best_first: Sequence[Any]) -> tuple[()]:
            ranking.extend(str(found.sentence) for found in best_first)
            return ()

        paragraphs = PlaintextParser.from_string(text.replace("\n", "\n\n"), tokenizer).document
        # sumy hands its ranking to the function that stands for the length.
        method(paragraphs, keep)
        return fill(ranking, words)

    return summarize
