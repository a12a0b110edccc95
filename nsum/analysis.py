"""A scored document, from which summaries of any length and answers to any query are drawn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from nsum.document import Section, Sentence, Summary
from nsum.errors import InputError
from nsum.locator import Locator
from nsum.methods.scored import Method, Scored, Split
from nsum.model import Model
from nsum.options import COUNT, Options
from nsum.selection.budget import Budget, budget_for
from nsum.selection.greedy import Candidates, Request, choose, choose_each
from nsum.selection.per_page import best_of_each_page
from nsum.selection.priority import Rules
from nsum.text.sentences import OPENS_PARAGRAPH, Segments

if TYPE_CHECKING:
    from nsum.tasks.relevance import Search, Steered

# With a query only relevant sentences are left to fill the budget, and the query itself tells what they lean on.
QUERY_LATER_SHARE, QUERY_LEANING = 0.2, 0.3

_IN_ORDER = attrgetter("index")


class Analysis:
    """Made by `Summarizer.analyze`."""

    def __init__(
        self,
        locator: Locator,
        scored: Scored,
        model: Model,
        method: Method,
        query: str | None = None,
        search: "Search | None" = None,
    ) -> None:
        self.document, self.language = locator.document, locator.split.language
        self._locator, self._texts, self._scored = locator, locator.texts, scored
        self._model, self._method, self._search = model, method, search
        self._steered: Steered | None = None
        self.query_matched: bool | None = None
        if query and not query.isspace():
            self._steered = self._searchable().steer(query, scored.merits) if self._texts else None
            self.query_matched = self._steered is not None
        self._merits = self._steered.merits if self._steered else scored.merits

    @property
    def sentences(self) -> list[Sentence]:
        """Every sentence with its score, and with its relevance if a query matched, in order."""
        return [self._record(index, text) for index, text in enumerate(self._texts)]

    def ask(self, query: str) -> "Analysis":
        """Return the same document steered by `query`, in place of any earlier one. It is not scored again."""
        checked = Options.checked({"query": query}).query
        search = self._searchable() if self._texts else None
        return Analysis(self._locator, self._scored, self._model, self._method, checked, search)

    def rank(
        self, *, query: str | None = None, discount: bool | None = None, repair: bool | None = None
    ) -> Iterator[Sentence]:
        """Lazily yield the distinct sentences, best first. With a query that matches, only the relevant ones."""
        if query is not None:
            return self.ask(query).rank(discount=discount, repair=repair)
        options = Options.checked({"discount": discount, "repair": repair})
        best_first = choose(self._candidates(options), Budget(), among=self._eligible(None)) if self._texts else ()
        return (self._record(index, self._texts[index]) for index in best_first)

    def summarize(self, **options: Any) -> Summary:
        """Takes the options of `Summarizer.summarize`, apart from `title`."""
        checked = Options.checked(options)
        if checked.title is not None:
            raise InputError("title changes the scores: give it to analyze")
        return (self if checked.query is None else self.ask(checked.query)).select(checked)

    def key_phrases(self, count: int = 10) -> list[str]:
        """Return up to `count` phrases that say what the document is about, best first."""
        from nsum.tasks.phrases import key_phrases

        count = COUNT.checked("count", count)
        return key_phrases(self._texts, self._scored, self.language, count) if self._texts else []

    @staticmethod
    def select_each(analyses: "Sequence[Analysis]", options: Options) -> list[Summary]:
        """`select` for each of `analyses`. It is quicker for several together than for one after another."""
        requests = {analysis: analysis._request(options) for analysis in analyses if analysis._texts}
        found: Sequence[Iterable[int]]
        if options.by_section:
            from nsum.tasks.outline import choose_by_section

            found = [choose_by_section(request, analysis._locator, options) for analysis, request in requests.items()]
        else:
            found = choose_each(list(requests.values()))
        chosen = {
            analysis: analysis._records(indices, request, options)
            for (analysis, request), indices in zip(requests.items(), found, strict=True)
        }
        return [analysis._summary(chosen.get(analysis, {}), options) for analysis in analyses]

    def select(self, options: Options) -> Summary:
        """`summarize`, for options that are checked already."""
        return self.select_each([self], options)[0]

    def _summary(self, chosen: dict[int, Sentence], options: Options) -> Summary:
        sections: tuple[Section, ...] = ()
        if options.by_section:
            from nsum.tasks.outline import grouped

            chosen, sections = grouped(chosen, self._locator, options)
        answer = chosen[max(chosen, key=self._steered.answers.item)] if self._steered else None
        phrases = tuple(self.key_phrases(options.key_phrases)) if options.key_phrases else ()
        sentences = tuple(sorted(chosen.values(), key=_IN_ORDER))
        return Summary(sentences, self.document, self.query_matched, self.language, answer, sections, phrases)

    def _request(self, options: Options) -> Request:
        budget, wording = budget_for(options, len(self._texts)), self._wording(_trimmer(options))
        among = self._eligible(options.threshold)
        if options.per_page:
            among = self._best_of_each_page(options.per_page, among, budget, wording)
        return Request(self._candidates(options), budget, among, wording)

    def _records(self, found: Iterable[int], request: Request, options: Options) -> dict[int, Sentence]:
        """The summary's sentences, by their place in `_texts`. If none was `found`, the best is cut to fit."""
        texts, trim = self._texts, _trimmer(options)
        if chosen := {
            index: self._record(index, texts[index], trim(texts[index]) if trim else None) for index in found
        }:
            return chosen
        best = next(choose(request.candidates, Budget(), among=request.among))
        return {best: self._shortened(best, request.budget, trim)}

    def _wording(self, trim: Callable[[str], str] | None) -> Callable[[int], str]:
        """What a budget counts, which is `Sentence.line`."""
        if not (trim or self.document.turns):
            return self._texts.__getitem__
        return lambda index: self._locator.label(index) + (trim or str)(self._texts[index])

    def _shortened(self, index: int, budget: Budget, trim: Callable[[str], str] | None) -> Sentence:
        """The opening of a sentence that does not fit. Its speaker and time give way to its words."""
        whole = self._texts[index]
        trimmed = budget.shorten(trim(whole)) if trim else None
        text = whole if trimmed and not whole.startswith(trimmed) else trimmed or budget.shorten(whole)
        return replace(self._record(index, text, trimmed or None), speaker=None, time=None)

    def _candidates(self, options: Options) -> Candidates:
        scored = self._scored
        discount = scored.learned if options.discount is None else options.discount
        repair = scored.learned if options.repair is None else options.repair
        content = scored.content() if discount or repair else None
        rules = Rules(scored.learned, discount, repair)
        if self._steered:
            rules = rules._replace(later_share=QUERY_LATER_SHARE)
            content = content and content._replace(leans=content.leans * QUERY_LEANING)
        return Candidates(self._texts, self._merits, scored.lengths, content, rules)

    def _eligible(self, threshold: float | None) -> np.ndarray | None:
        """The sentences that the query and `threshold` leave to choose from, which include the best; None for all."""
        if self._steered:
            relevance = self._steered.relevance
            return (relevance >= threshold if threshold else relevance).nonzero()[0]
        scores = self._scored.scores
        return (scores.astype(float) >= min(threshold, scores.max().item())).nonzero()[0] if threshold else None

    def _best_of_each_page(
        self, count: int, among: np.ndarray | None, budget: Budget, wording: Callable[[int], str]
    ) -> np.ndarray:
        return best_of_each_page(
            self._texts,
            self._merits,
            np.array(self._locator.slots),
            np.arange(len(self._texts)) if among is None else among,
            count=count,
            page_len=self._model.page_len,
            fits=lambda kept: budget.holds([wording(index) for index in kept]),
            rescore=self._merits_alone,
        )

    def _merits_alone(self, texts: list[str]) -> np.ndarray:
        """Score some sentences as a document of their own. Relevance depends on their surroundings, so it stays."""
        if self._steered:
            best = {self._texts[index]: index for index in self._merits.argsort().tolist()}
            return self._merits[[best[text] for text in texts]]
        segments = Segments(texts, [OPENS_PARAGRAPH] * len(texts), [])
        return self._method([Split(segments, self.language)])[0].merits

    def _record(self, index: int, text: str, trimmed: str | None = None) -> Sentence:
        relevance = self._steered.relevance.item(index) if self._steered else None
        return self._locator.record(index, text, self._scored.scores.item(index), trimmed, relevance)

    def _searchable(self) -> "Search":
        if self._search is None:
            from nsum.tasks.relevance import Search

            self._search = Search(self._locator, self._model)
        return self._search


def _trimmer(options: Options) -> Callable[[str], str] | None:
    if not options.trim:
        return None
    from nsum.selection.trim import trim  # its patterns are slow to compile

    return trim
