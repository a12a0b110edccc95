"""A summary by section. Every section with something to say gets a sentence before any gets another."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np

from nsum.document import Section, Sentence
from nsum.locator import Locator
from nsum.options import Options
from nsum.selection.budget import Budget, budget_for
from nsum.selection.greedy import Request, choose
from nsum.text.words import count_words

LEAST_MERIT = 0.7  # of the median sentence's; a section whose best is below that has nothing to say
MOST_BY_DEFAULT = 60  # sentences
_RIVALS = 4  # sentences that selection may choose among for each place in the outline
_SHORT_WORDS, _SHORT_CHARS = 6, 30  # a short sentence, to tell how many places a budget may have


def choose_by_section(request: Request, locator: Locator, options: Options) -> list[int]:
    """Choose within the budget, which counts the headings and blank lines too."""
    candidates, budget, among, wording = request
    firsts, headings = zip(*locator.sections(), strict=True)
    section_of = np.searchsorted(firsts, np.arange(len(candidates.texts)), "right") - 1
    among = _worth_a_place(candidates.merits, section_of, np.arange(len(section_of)) if among is None else among)
    if not options.has_limit():
        sections = len(np.unique(section_of[among]))
        budget = Budget(max(budget.sentences, min(sections, MOST_BY_DEFAULT)))
    places = min(budget.sentences, budget.words // _SHORT_WORDS + 1, budget.chars // _SHORT_CHARS + 1)
    rivals = _in_turns(candidates.merits, section_of, among)[: _RIVALS * _RIVALS * places]

    taken: Counter[int] = Counter()
    turns = {}
    for index in choose(candidates, Budget(), among=np.sort(rivals)):
        turns[index] = taken[section_of.item(index)]
        taken[section_of.item(index)] += 1

    chosen: list[int] = []
    opened: set[int] = set()
    words, chars = budget.words, budget.chars + 2  # the first section has no blank line before it
    for index in sorted(turns, key=turns.__getitem__):
        section, added = section_of.item(index), "\n" + wording(index)
        if section not in opened:
            added = f"\n\n{headings[section]}{added}" if headings[section] else "\n" + added
        if len(chosen) < budget.sentences and len(added) <= chars and (size := count_words(added)) <= words:
            words, chars = words - size, chars - len(added)
            chosen.append(index)
            opened.add(section)
    return chosen


def grouped(
    chosen: dict[int, Sentence], locator: Locator, options: Options
) -> tuple[dict[int, Sentence], tuple[Section, ...]]:
    """Give the `chosen` sentences their headings, and return them with the sections that they make."""
    if not chosen:
        return chosen, ()
    firsts, headings = zip(*locator.sections(), strict=True)
    section_of = {index: bisect_right(firsts, index) - 1 for index in chosen}
    headed = {index: replace(sentence, section=headings[section_of[index]]) for index, sentence in chosen.items()}
    in_order = sorted(headed, key=lambda index: headed[index].index)
    runs = groupby(in_order, section_of.__getitem__)
    sections = tuple(Section(headings[section], tuple(map(headed.__getitem__, run))) for section, run in runs)
    if len(chosen) == 1 and not budget_for(options, 1)._replace(sentences=1).holds([sections[0].text]):
        return headed, (replace(sections[0], heading=None),)  # the budget holds only the sentence, or its opening
    return headed, sections


def _worth_a_place(merits: np.ndarray, section_of: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Those of `among` whose section has something to say."""
    best = np.zeros(section_of[-1] + 1)
    np.maximum.at(best, section_of[among], merits[among])
    return among[best[section_of[among]] >= LEAST_MERIT * np.median(merits)]


def _in_turns(merits: np.ndarray, section_of: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Order `among` so that the best few of every section come before the next few of any."""
    by_section = among[np.lexsort((-merits[among], section_of[among]))]
    sections = section_of[by_section]
    turns = (np.arange(len(sections)) - sections.searchsorted(sections)) // _RIVALS
    return by_section[np.lexsort((-merits[by_section], turns))]
