"""Makes the records of one document's sentences: where each stands, who says it, and under which heading."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from operator import attrgetter

from nsum.document import Document, Sentence, label
from nsum.methods.scored import Split
from nsum.text.offsets import Alignment
from nsum.text.sentences import HEADING

_MOST_SEARCHES = 64  # each reads the whole source, so a limit keeps the time linear
_NEAR = 5_000  # characters by which cleaning may move a sentence, beyond all that it took away
_MOST_COPIES = 8  # of a sentence that is searched for


class Locator:
    """An index counts sentences, and a slot counts segments, which are sentences and headings."""

    def __init__(self, document: Document, source: str | None, split: Split, page_len: int) -> None:
        """`source` is the caller's own string, before cleaning."""
        self.document, self._source, self.split, self.page_len = document, source, split, page_len
        self._searches, self._unchanged = 0, source is not None and source.startswith(document.text)
        self.texts, roles, self._starts = split.segments
        self.slots: Sequence[int] = range(len(roles))  # of each sentence
        if HEADING in roles:
            is_sentence = [role != HEADING for role in roles]
            self.slots = list(compress(self.slots, is_sentence))
            self.texts = list(compress(self.texts, is_sentence))

    def record(self, index: int, text: str, score: float, trimmed: str | None, relevance: float | None) -> Sentence:
        """`text` is the sentence at `index`, or its opening."""
        slot = self.slots[index]
        start = self._starts[slot]
        place = (text, index, start, start + len(text), slot // self.page_len, score)
        source_page = bisect_right(self.document.page_starts, start) or None
        (speaker, time), (source_start, source_end) = self._voice(start), self._in_source(start, text)
        return Sentence(*place, source_page, trimmed, speaker, time, source_start, source_end, relevance)

    def label(self, index: int) -> str:
        """What `Sentence.line` puts before the sentence."""
        return label(*self._voice(self._starts[self.slots[index]]))

    def searchable(self) -> list[str]:
        """The segments as a query reads them: each after its speaker, whom a query may name."""
        texts = self.split.segments.texts
        if not self.document.turns:
            return texts
        return [f"{self._voice(start)[0] or ''} {text}" for text, start in zip(texts, self._starts, strict=True)]

    def breaks(self) -> Sequence[int]:
        """The slots where another document begins."""
        return ()

    def sections(self) -> list[tuple[int, str | None]]:
        """The first sentence and the heading of each section. Without headings, the sections are the model's pages."""
        texts, roles, starts = self.split.segments
        if HEADING not in roles[1:]:  # one at the very top is only a title
            pages = [slot // self.page_len for slot in self.slots]
            return [(index, None) for index, page in enumerate(pages) if not index or page != pages[index - 1]]
        headed = [
            (index, texts[slot - 1] if starts[slot - 1] >= 0 else None)
            for index, slot in enumerate(self.slots)
            if slot and roles[slot - 1] == HEADING
        ]
        return headed if roles[0] == HEADING else [(0, None), *headed]

    def _voice(self, start: int) -> tuple[str | None, float | None]:
        """Who speaks at `start`, and since when."""
        turns = self.document.turns
        at = bisect_right(turns, start, key=attrgetter("start")) if turns else 0
        return (turns[at - 1].speaker, turns[at - 1].time) if at else (None, None)

    def _in_source(self, start: int, text: str) -> tuple[int, int] | tuple[None, None]:
        if self._source is None:
            return None, None
        if self._unchanged:
            return start, start + len(text)
        if self._searches < _MOST_SEARCHES:  # far quicker than lining the texts up, for a few sentences
            self._searches += 1
            if (found := _search(text, start, self.document.text, self._source)) is not None:
                return found, found + len(text)
            self._searches = _MOST_SEARCHES
        return self._alignment.span(start, start + len(text))

    @cached_property
    def _alignment(self) -> Alignment:
        return Alignment(self._source or "", self.document.text)


def _search(part: str, start: int, text: str, source: str) -> int | None:
    """Where the `part` at `start` in `text` stands in `source`, if a search can tell. It looks nearby first."""
    reach, end = abs(len(source) - len(text)) + _NEAR, start + len(part)
    # A copy that is within reach in the source is within twice that in the text.
    own, in_source = (
        _places(part, text, start - 2 * reach, end + 2 * reach),
        _places(part, source, start - reach, end + reach),
    )
    if not len(own) == len(in_source) == 1:
        own, in_source = _places(part, text, 0, len(text)), _places(part, source, 0, len(source))
    # With equally many copies, cleaning has changed none of them.
    return in_source[own.index(start)] if len(own) == len(in_source) <= _MOST_COPIES else None


def _places(part: str, text: str, start: int, end: int) -> list[int]:
    """Where `part` stands between `start` and `end`. It stops once there are more than _MOST_COPIES."""
    places = [text.find(part, max(start, 0), end)]
    while places[-1] >= 0 and len(places) <= _MOST_COPIES:
        places.append(text.find(part, places[-1] + 1, end))
    return [place for place in places if place >= 0]
