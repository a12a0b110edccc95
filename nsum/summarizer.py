"""Chains the stages: clean, split, encode, score, select."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from nsum.analysis import Analysis
from nsum.document import Document, Sentence, Summary
from nsum.errors import InputError
from nsum.locator import Locator
from nsum.methods import METHODS
from nsum.methods.scored import NOTHING, Method, Scored, Split
from nsum.model import Model, load, shipped
from nsum.options import Options
from nsum.text.given import Text, as_document
from nsum.text.language import detect, language_code
from nsum.text.limits import MAX_CHARACTERS, check_length
from nsum.text.sentences import split

_BATCH_CHARACTERS = 60_000  # more would fall out of the processor's cache
_BATCH_DOCUMENTS = 256
_DOCUMENT_COST = 100  # characters; holding a document takes memory however short it is


class _Given(NamedTuple):
    document: Document
    source: str | None  # the caller's own string, before cleaning


class Summarizer:
    """A model and a method. It is safe across threads, and pickles as its four arguments."""

    def __init__(
        self,
        model: str | os.PathLike[str] | Model | None = None,
        method: str = "neural",
        language: str | None = None,
        encoder: str | None = None,
    ) -> None:
        """`model` is a file from `nsum train`, and `encoder` is for method "bert".

        Each document's language is detected, unless `language` gives a code such as "de".
        """
        if method not in METHODS:
            raise InputError(f"unknown method {method!r}: use one of {', '.join(METHODS)}")
        self.model = model if isinstance(model, Model) else load(model)
        self.method, self.language = method, None if language is None else language_code(language)
        source = model if model is None or isinstance(model, Model) else os.path.abspath(model)  # noqa: PTH100
        self._arguments = (source, method, language, encoder)
        self._method: Method = import_module(f"nsum.methods.{method}").load(self.model, encoder)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), self._arguments

    def summarize(self, text: Text, **options: Any) -> Summary:
        """Summarize a string, a Document or a list of sentences.

        The options are the fields of `nsum.options.Options`, such as `words=100` or `query="the flood wall"`.
        """
        checked = Options.checked(options)
        return self._analyze([_given(text, checked.title)], checked.query)[0].select(checked)

    def summarize_many(self, texts: Iterable[Text], **options: Any) -> Iterator[Summary]:
        """Lazily yield what `summarize` gives for each of `texts`, in order. Short ones are scored together."""
        _check_several(texts, "summarize_many")
        checked = Options.checked(options)
        analyzed = (self._analyze(batch, checked.query) for batch in _batches(_each_given(texts, checked.title)))
        return (summary for analyses in analyzed for summary in Analysis.select_each(analyses, checked))

    def summarize_together(self, texts: Iterable[Text], **options: Any) -> Summary:
        """Give one summary of all `texts`, whose order does not change the choice. Each sentence names its document."""
        from nsum.tasks.joined import Joined
        from nsum.tasks.together import combine

        _check_several(texts, "summarize_together")
        checked = Options.checked(options)
        if checked.per_page:
            raise InputError("per_page is for one document: use by_section for sentences from each of several")
        if checked.discount is None:
            checked.discount = True  # with every method, since documents repeat each other
        given = _within_limit(_each_given(texts, checked.title))
        # Documents are read in an order of their own, so that not even a tie depends on the caller's.
        order = sorted(range(len(given)), key=lambda place: _identity(given[place].document))
        parts = [part for batch in _batches(given[place] for place in order) for part in self._score(batch)]
        joined = Joined(
            [locator for locator, _ in parts], order, self.model.page_len, self.language or self.model.language
        )
        scored = combine(joined, [scored for _, scored in parts])
        return Analysis(joined, scored, self.model, self._method, checked.query).select(checked)

    def key_phrases(self, text: Text, count: int = 10) -> list[str]:
        """Return up to `count` phrases that say what `text` is about, best first and in its own spelling."""
        return self.analyze(text).key_phrases(count)

    def rank(
        self,
        text: Text,
        *,
        title: str | None = None,
        query: str | None = None,
        discount: bool | None = None,
        repair: bool | None = None,
    ) -> Iterator[Sentence]:
        """Lazily yield the distinct sentences, best first. `summarize(sentences=n)` is the first n of them."""
        return self.analyze(text, title=title, query=query).rank(discount=discount, repair=repair)

    def analyze(self, text: Text, *, title: str | None = None, query: str | None = None) -> Analysis:
        """Score `text` once, to draw several summaries or answers from it, or to see every sentence's score."""
        checked = Options.checked({"title": title, "query": query})
        return self._analyze([_given(text, checked.title)], checked.query)[0]

    def _analyze(self, texts: list[_Given], query: str | None) -> list[Analysis]:
        return [Analysis(locator, scored, self.model, self._method, query) for locator, scored in self._score(texts)]

    def _score(self, texts: list[_Given]) -> list[tuple[Locator, Scored]]:
        locators = [Locator(document, source, self._split(document), self.model.page_len) for document, source in texts]
        splits = [locator.split for locator in locators if locator.split.segments.texts]
        found = iter(self._method(splits) if splits else ())
        return [(locator, next(found) if locator.split.segments.texts else NOTHING) for locator in locators]

    def _split(self, document: Document) -> Split:
        language = self.language or detect(document.text, self.model.language)
        return Split(split(document, language), language)


def summarize(
    text: Text,
    *,
    model: str | os.PathLike[str] | None = None,
    method: str = "neural",
    language: str | None = None,
    encoder: str | None = None,
    **options: Any,
) -> Summary:
    """Summarize `text`. Takes the options of `Summarizer` and of `Summarizer.summarize`."""
    return _summarizer(shipped() if model is None else load(model), method, language, encoder).summarize(
        text, **options
    )


_summarizer = lru_cache(maxsize=16)(Summarizer)


def _check_several(texts: Iterable[Text], call: str) -> None:
    if isinstance(texts, (str, Document)):
        raise InputError(f"{call} takes several texts: use summarize for one")
    if hasattr(texts, "columns") or isinstance(texts, Mapping):  # iterating would give the columns' names
        raise InputError(f'{call} takes one column, such as table["text"], not a {type(texts).__name__}')


def _within_limit(texts: Iterator[_Given]) -> list[_Given]:
    kept, characters = [], 0
    for given in texts:
        kept.append(given)
        characters += len(given.document.text) + _DOCUMENT_COST
        if characters > MAX_CHARACTERS:
            raise InputError(
                f"the first {len(kept):,} texts pass the limit of {MAX_CHARACTERS:,} characters together,"
                f" where each text counts for {_DOCUMENT_COST} more than its own"
            )
    check_length("\n".join([given.document.text for given in kept]))
    return kept


def _identity(document: Document) -> tuple[str, str, str]:
    return document.text, document.title or "", document.name or ""


def _each_given(texts: Iterable[Text], title: str | None) -> Iterator[_Given]:
    for position, text in enumerate(texts):
        try:
            yield _given(text, title)
        except InputError as error:
            raise InputError(f"texts[{position}]: {error}") from None


def _given(text: Text, title: str | None) -> _Given:
    source = text.text if isinstance(text, Document) else text if isinstance(text, str) else None
    return _Given(as_document(text, title), source)


def _batches(texts: Iterator[_Given]) -> Iterator[list[_Given]]:
    batch: list[_Given] = []
    characters = 0
    try:
        for given in texts:
            size = len(given.document.text)
            if batch and (characters + size > _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS):
                yield batch
                batch, characters = [], 0
            batch.append(given)
            characters += size
    except Exception:
        yield batch  # the texts before a bad one still get their summaries
        raise
    yield batch
