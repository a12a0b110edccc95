"""The whole way from text to a summary: traces of the library's own functions, under one scripted loop."""

import torch
from torch import Tensor, nn

from nsum.export.characters import character_table
from nsum.export.lines import Lines, read_lines
from nsum.export.traced import Network, Runs
from nsum.export.words import Words, find_words
from nsum.methods.neural import merits_of
from nsum.model import Model, shipped, tensors
from nsum.model.network import JUNK, LEANS, SUMMARY, Scores
from nsum.model.tensors import positions, take
from nsum.selection.budget import UNLIMITED
from nsum.selection.coverage import Content
from nsum.selection.greedy import LEAST_MERIT
from nsum.selection.pool import pool_size
from nsum.selection.priority import FIRST_SHARE, LATER_SHARE, Rules, best_place, valued
from nsum.selection.repair import fitness
from nsum.text.sentences import HEADING

_POOL_SIZES = 2048  # `pool_size` is stored as a table; it stops growing long before so many words or sentences


class Scorer:
    """From text to all that selection needs."""

    def __init__(self, model: Model, *, quantize: bool, runs: type[Runs] = Runs) -> None:
        self._table, self._network = character_table(), Network(model, quantize=quantize, runs=runs)
        self._judge = None if model.judges else Network(shipped(), quantize=quantize, runs=runs)
        section = "# A heading\n" + "An example of a sentence.\n" * max(model.page_len, shipped().page_len)
        self.example = torch.tensor(list((section * 3).encode()), dtype=torch.uint8)  # several pages and sections

    def read(self, text: Tensor) -> tuple[Lines, Words, Scores, Tensor]:
        """The last result is the output `probabilities`."""
        lines = read_lines(text, self._table)
        words = find_words(lines, self._table)
        scores = self._network.score(words, lines.roles)
        by_line = torch.zeros(lines.counted.shape[0]).scatter(0, lines.numbers, scores.outputs[:, SUMMARY])
        return lines, words, scores, take(by_line, positions(lines.counted))

    def score(self, text: Tensor) -> tuple[Tensor, ...]:
        """Return the probabilities, each sentence's index in them, the sentences to try, and the arrays of `_pool`."""
        lines, words, scores, probabilities = self.read(text)
        judged = (self._judge.score(words, lines.roles) if self._judge else scores).outputs
        own = positions(lines.roles != HEADING)
        merits = merits_of(scores.outputs) * fitness(tensors, judged[:, JUNK], scores.lengths)
        places = lines.counted.long().cumsum(0) - 1
        starts, sizes, junk, leans = (
            take(values, own) for values in (words.bounds, scores.sizes, judged[:, JUNK], judged[:, LEANS])
        )
        content = Content(starts, sizes, scores.terms, scores.chances, junk, leans)
        merits = merits.clamp(min=LEAST_MERIT)
        queue = _distinct_best_first(merits, words.keys, lines.roles != HEADING)
        arrays = take(merits, own).double(), take(words.costs, own), *content
        return probabilities, take(places, take(lines.numbers, own)), queue, *arrays


def _distinct_best_first(merits: Tensor, keys: Tensor, is_sentence: Tensor) -> Tensor:
    """Rank the segments, of which there is always one, and return indices among the sentences."""
    order = (-merits * is_sentence).sort(stable=True)[1]
    wanted = (tensors.occurrences(take(keys, order))[1] < 0) & take(is_sentence, order)
    return take(is_sentence.long().cumsum(0) - 1, take(order, positions(wanted)))


def _pool(members: Tensor, arrays: tuple[Tensor, ...]) -> tuple[Tensor, Tensor, Tensor]:
    members = members.view(-1)  # or the ONNX exporter takes these integers for a shape, and their number for 0
    merits, costs, rules = take(arrays[0], members), take(arrays[1], members), Rules(True, True, True)
    priorities, effects = valued(tensors, members, merits, costs, Content(*arrays[2:]), rules)
    return priorities, effects.double(), costs


def _unchosen(members: Tensor, chosen: Tensor) -> Tensor:
    return take(members, positions((members[:, None] == chosen).long().sum(1) == 0))


class Graph(nn.Module):
    """It runs only once scripted."""

    def __init__(self, scorer: Scorer) -> None:
        super().__init__()
        self.score = torch.jit.trace(lambda text: scorer.score(text), scorer.example, check_trace=False)
        _, _, queue, *arrays = self.score(scorer.example)
        members = torch.arange(3)
        self.pool = torch.jit.trace(_pool, (members, tuple(arrays)), check_trace=False)
        self.unchosen = torch.jit.trace(_unchosen, (members, queue), check_trace=False)
        self.shares = torch.tensor([FIRST_SHARE, LATER_SHARE], dtype=torch.float64)
        self.best_place = torch.jit.trace(best_place, (members.double(), members > 0, self.shares[0]))
        self.size_by_words = torch.tensor([pool_size(words, _POOL_SIZES) for words in range(_POOL_SIZES)])
        self.size_by_sentences = torch.tensor([pool_size(UNLIMITED, count) for count in range(_POOL_SIZES)])

    def forward(self, text: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        probabilities, chosen, too_long = self.summarize(text, words)
        return probabilities, torch.cat([chosen, too_long])

    def summarize(self, text: Tensor, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the probabilities, the chosen sentences and, if none is taken, the one that the library would cut."""
        found = self.score(text)
        probabilities, places, queue, arrays = found[0], found[1], found[2], found[3:]
        # The ONNX exporter would take the size of `queue[:0]` for that of all that starts from it.
        none = (queue < 0).nonzero().view(-1)
        wanted = bool(words > 0) and queue.size(0) > 0
        size = int(self.size_by_words[words.clamp(0, self.size_by_words.size(0) - 1)])
        chosen, recent, unchosen, queued, going = none, none, queue[:size], size, wanted
        while going:  # the rounds of `_Chooser.choices` in nsum.selection.greedy
            members = torch.cat([recent, unchosen])
            priorities, effects, costs = self.pool(members, arrays)
            for earlier in range(recent.size(0)):
                priorities = priorities * effects[earlier]
            recent, turns = none, size // 2 if unchosen.size(0) == size else unchosen.size(0)
            while going and recent.size(0) < turns:
                share = self.shares[min(chosen.size(0) + recent.size(0), 1)]
                place, taken = self.best_place(priorities, costs <= words, share)
                going = bool(taken)
                if going:
                    recent = torch.cat([recent, members[place].view(1)])
                    priorities, words = priorities * effects[place], words - costs[place]
            chosen = torch.cat([chosen, recent])
            unchosen = torch.cat([self.unchosen(unchosen, recent), queue[queued : queued + turns]])
            queued, going = queued + turns, going and unchosen.size(0) > 0
        too_long = none
        if wanted and chosen.size(0) == 0:
            members = queue[: int(self.size_by_sentences[min(places.size(0), self.size_by_sentences.size(0) - 1)])]
            too_long = members[self.pool(members, arrays)[0].argmax()].view(1)
        return probabilities, places.index_select(0, chosen).sort()[0], places.index_select(0, too_long)
