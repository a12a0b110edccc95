"""Chooses sentences, best first, within a budget."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from nsum.model import arrays
from nsum.selection.budget import UNLIMITED, Budget
from nsum.selection.coverage import OF_WORDS, Content
from nsum.selection.pool import distinct_best_first, pool_size
from nsum.selection.priority import FIRST_SHARE, Pool, Rules, best_place, valued
from nsum.selection.repair import fitness
from nsum.text.words import count_words

LEAST_MERIT = 1e-20  # 0 marks a sentence that is chosen


class Candidates(NamedTuple):
    """A document's sentences, as selection sees them."""

    texts: list[str]
    merits: np.ndarray  # (sentences,) above 0
    lengths: np.ndarray  # (sentences,) about as many words as a budget counts
    content: Content | None  # needed to discount or to repair
    rules: Rules


class Request(NamedTuple):
    """Sentences are wanted from `among` (None for all) while they fit. The budget counts their `wording`."""

    candidates: Candidates
    budget: Budget
    among: np.ndarray | None
    wording: Callable[[int], str]


def choose(candidates: Candidates, budget: Budget, *, among: np.ndarray | None = None) -> Iterator[int]:
    """Lazily yield the sentences for one `Request`."""
    return choose_each([Request(candidates, budget, among, candidates.texts.__getitem__)])[0]


def choose_each(requests: Sequence[Request]) -> list[Iterator[int]]:
    """Return the lazy choices for each request. Documents that were scored together are valued together."""
    if len(requests) == 1:
        return _choose_together(requests)
    return [choices for _, alike in groupby(requests, _kind) for choices in _choose_together(list(alike))]


def _kind(request: Request) -> tuple[Rules, int | None]:
    """Requests of one kind are valued by the same rules, and their sentences point into the same words."""
    _, _, _, content, rules = request.candidates
    return rules._replace(later_share=0), content and id(content.terms)


def _choose_together(requests: Sequence[Request]) -> list[Iterator[int]]:
    _, merits, lengths, content, rules = _end_to_end([request.candidates for request in requests])
    if content and rules.repair:
        merits = merits * fitness(arrays, content.junk, lengths)
    shared = _Sentences(np.maximum(merits, LEAST_MERIT, dtype=float), content, rules)
    choosers, first = [], 0
    by_size: dict[int, list[_Chooser]] = {}
    for request in requests:
        choosers.append(chooser := _Chooser(request, shared, first))
        by_size.setdefault(len(chooser.members), []).append(chooser)
        first += len(request.candidates.texts)
    by_size.pop(0, None)  # those with nothing to choose from
    for alike in by_size.values():
        shared.value_pools(alike)
    return [chooser.choices() for chooser in choosers]


def _end_to_end(parts: list[Candidates]) -> Candidates:
    """The arrays of all `parts`, which share their words and rules, as those of one document."""
    if len(parts) == 1:
        return parts[0]
    _, merits, lengths, contents, _ = zip(*parts, strict=True)
    if content := parts[0].content:
        own = {
            name: np.concatenate([getattr(each, name) for each in contents])
            for name in Content._fields
            if name not in OF_WORDS
        }
        content = content._replace(**own)
    return Candidates([], np.concatenate(merits), np.concatenate(lengths), content, parts[0].rules)


class _Sentences(NamedTuple):
    """The sentences of one or more documents, end to end."""

    merits: np.ndarray
    content: Content | None
    rules: Rules

    def value_pools(self, choosers: Sequence["_Chooser"]) -> None:
        """Give each chooser the values of its members, of which all have equally many."""
        if len(choosers) == 1:  # NumPy is quicker without a third axis
            (only,) = choosers
            only.pool = self._valued(np.array(only.members), only.words, only.first)
            return
        members, words, firsts = zip(*[(each.members, each.words, [each.first]) for each in choosers], strict=True)
        pools = self._valued(np.array(members), np.array(words), np.array(firsts))
        for chooser, priorities, effects in zip(choosers, *pools, strict=True):
            chooser.pool = Pool(priorities, effects)

    def _valued(self, members: np.ndarray, words: np.ndarray, firsts: np.ndarray | int) -> Pool:
        members += firsts
        return valued(arrays, members, self.merits[members], words, self.content, self.rules, firsts)


class _Chooser:
    """The rounds of one request. Once half of a pool is chosen, the rest and the next best sentences make a new one."""

    pool: Pool  # set by `_Sentences.value_pools`

    def __init__(self, request: Request, sentences: _Sentences, first: int) -> None:
        """`first` is where the request's document begins among `sentences`."""
        candidates, self._budget, among, self._wording = request
        texts = candidates.texts
        self._sentences, self.first, self._later_share = sentences, first, candidates.rules.later_share
        self._waiting = distinct_best_first(texts, sentences.merits[first : first + len(texts)], among)
        self._size = pool_size(self._budget.words, len(texts))
        self._fill([], [])

    def _fill(self, recent: list[int], unchosen: list[int]) -> None:
        """`recent` holds the last pool's choices, which still lower what repeats them."""
        self._recent, self._unchosen = recent, unchosen + list(islice(self._waiting, self._size - len(unchosen)))
        self.members = recent + self._unchosen
        self._lines = list(map(self._wording, self.members))
        self.words = np.array(list(map(count_words, self._lines)))

    def choices(self) -> Iterator[int]:
        budget, share = self._budget, FIRST_SHARE
        sentences_left, words_left, chars_left = budget
        while unchosen := self._unchosen:
            if self._recent:
                self._sentences.value_pools([self])
            members, lines, words, (priorities, effects) = self.members, self._lines, self.words, self.pool
            chars = np.array(list(map(len, lines))) if budget.chars < UNLIMITED else None
            if self._recent:
                priorities = priorities * effects[: len(self._recent)].prod(0, dtype=float)
            recent = []
            for _ in range(self._size // 2 if len(unchosen) == self._size else len(unchosen)):
                fits = words <= words_left if chars is None else (words <= words_left) & (chars <= chars_left)
                place, taken = best_place(priorities, fits, share)
                if not taken:
                    return
                yield members[place]
                sentences_left, words_left = sentences_left - 1, words_left - words.item(place)
                chars_left -= len(lines[place]) + 1
                if not sentences_left:
                    return
                priorities = priorities * effects[place]
                recent.append(members[place])
                unchosen.remove(members[place])
                share = self._later_share if budget.sentences == UNLIMITED else 0.0  # a count is met whenever it can be
            self._fill(recent, unchosen)
