"""Turns the choices of `nsum evaluate` into systems and a protocol, and runs them on a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from nsum.corpus import Example
from nsum.errors import InputError
from nsum.evaluation.compare import Comparison, Entry, Progress, compare
from nsum.evaluation.outside import read_summaries
from nsum.evaluation.protocol import default_words, follows_duc
from nsum.evaluation.systems import as_system, first_words, oracle
from nsum.rouge import Scorer
from nsum.summarizer import Summarizer


@dataclass(frozen=True, slots=True, kw_only=True)
class Experiment:
    systems: Sequence[tuple[str, str]] = (("method", "neural"),)  # ("method", name), ("model" or "summaries", path)
    baselines: bool = True
    language: str = "en"
    encoder: str | None = None
    words: int | None = None  # None, here and below: what suits the corpus
    duc: bool | None = None
    ranked: bool = False
    cut: bool = True
    stem: bool = True
    tokenizer: str = "unicode"
    titles: bool = False
    queries: bool = False
    limit: int | None = None
    id_field: str | None = None

    def run(self, path: Path, corpus: Iterable[Example], progress: Progress = lambda items, _: items) -> Comparison:
        """Compare the systems on `corpus`, which was read from `path`."""
        outside = any(kind == "summaries" for kind, _ in self.systems)
        documents = list(corpus if outside else islice(corpus, self.limit))  # a file of summaries pairs with them all
        everything, examples = self._tasks(documents), self._tasks(documents[: self.limit])
        if not examples:
            raise InputError(f"{path}: no document has {'`queries`' if self.queries else 'a summary'}")
        duc = follows_duc(path) if self.duc is None else self.duc
        words = self.words or default_words(examples, duc=duc)
        scorer = Scorer(words if self.cut else None, duc, self.stem, self.tokenizer)

        entries = [
            Entry(name, read_summaries(Path(name), everything, id_field=self.id_field)[: len(examples)])
            if kind == "summaries"
            else self._entry(kind, name, words)
            for kind, name in dict.fromkeys(self.systems)
        ]
        if self.baselines:
            entries.append(Entry("first-words", lambda example: first_words(example.text, words)))
            entries.append(
                Entry("oracle", partial(oracle, scorer=scorer, words=words, ranked=self.ranked, language=self.language))
            )
        flags = {f"budget:{words}": not self.cut, "titles": self.titles, "queries": self.queries}
        settings = [f"terms:{'ranked' if self.ranked else 'whole'}", f"lang:{self.language}", *filter(flags.get, flags)]
        return compare(
            str(path), examples, entries, scorer, language=self.language, settings=settings, progress=progress
        )

    def _tasks(self, documents: list[Example]) -> list[Example]:
        if not self.queries:
            return documents
        return [
            replace(document, id=f"{document.id}#{number}", summaries=query.summaries, queries=(query,))
            for document in documents
            for number, query in enumerate(document.queries, 1)
        ]

    def _entry(self, kind: str, name: str, words: int) -> Entry:
        method, model = (name, None) if kind == "method" else ("neural", name)
        encoder = self.encoder if method == "bert" else None
        summarizer = Summarizer(model, method=method, language=self.language, encoder=encoder)
        system = as_system(summarizer, ranked=self.ranked)

        def summarize(example: Example) -> str:
            title = example.title if self.titles else None
            return system(example.text, words, title=title, query=example.queries[0].query if self.queries else None)

        return Entry(name, summarize, summarizer.model.fingerprints if method == "neural" else None)
