"""Turns an example into what the network learns from: its segments with their labels, and altered copies."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nsum.corpus import Example
from nsum.corpus.sentences import carry_labels
from nsum.model.vocabulary import Vocabulary
from nsum.text.language import detect
from nsum.text.plain import plain_document
from nsum.text.sentences import HEADING, Segments, split
from nsum.training.config import Config
from nsum.training.disguises import Disguises
from nsum.training.labels import LABELS, UNKNOWN, reader_labels, reference_labels
from nsum.training.whole_documents import Boilerplate, Passage, with_abstract

# Where labelled documents show what boilerplate is, so many get more of it: as a copy if labelled, and else in place.
_LABELLED_IN_BOILERPLATE, _IN_BOILERPLATE = 0.6, 0.1
_COPY_CHANCE = 0.4  # of a labelled document's altered copy
# Few labelled documents are outside the main language, so there the stripped ones would teach that no opening matters.
# They are drawn less often, and a share of them gets the abstract back.
_FOREIGN_CHANCE, _FOREIGN_WITH_ABSTRACT = 0.5, 0.5


class Lesson(NamedTuple):
    segments: Segments
    labels: np.ndarray  # (segments, LABELS)
    references: tuple[str, ...]
    chance: float  # of being drawn, beside its corpus's other lessons


class Teacher:
    def __init__(self, config: Config, vocabulary: Vocabulary, generator: np.random.Generator) -> None:
        self._config, self._generator, self._disguises = config, generator, Disguises(vocabulary, generator)
        self._boilerplate = Boilerplate(generator)

    def lessons(self, example: Example) -> list[Lesson]:
        """The example's own lesson, and then any copies. An example without a sentence has none."""
        config, document = self._config, plain_document(example.text)
        if example.title and self._happens(config.titles):
            document = replace(document, title=example.title)
        language = example.language or detect(document.text, config.language)
        segments = split(document, language)
        if not (sentences := segments.sentences()):
            return []
        labels = np.full((len(segments.texts), len(LABELS)), UNKNOWN)
        labels[np.array(segments.roles) != HEADING] = (
            reader_labels(carry_labels(example, document, segments))
            if example.labels
            else reference_labels(sentences, example.summaries)
        )
        original = Passage(segments.texts, segments.roles, labels)
        disguise_chance = config.ciphered if language == "en" else 0
        if not example.labels:
            whole, chance = self._made_whole(original, example, language) if self._boilerplate else (original, 1.0)
            return [self._lesson(whole, example, chance, disguised=self._happens(disguise_chance))]
        lessons = [self._lesson(original, example, 1.0)]
        if disguise_chance:  # always, since a labelled document is copied and not lost
            lessons.append(self._lesson(original, example, _COPY_CHANCE, disguised=True))
        if self._boilerplate and self._happens(_LABELLED_IN_BOILERPLATE):
            lessons.append(self._lesson(self._boilerplate.around(original, language), example, _COPY_CHANCE))
        self._boilerplate.collect(original, language)
        return lessons

    def _made_whole(self, document: Passage, example: Example, language: str) -> tuple[Passage, float]:
        """Return a document that has only references as it might have been published, and its lesson's chance."""
        foreign = language != self._config.language
        if foreign and self._happens(_FOREIGN_WITH_ABSTRACT):
            document = with_abstract(document, example.summaries[0], language)
        if self._happens(_IN_BOILERPLATE):
            document = self._boilerplate.around(document, language)
        return document, _FOREIGN_CHANCE if foreign else 1.0

    def _lesson(self, document: Passage, example: Example, chance: float, *, disguised: bool = False) -> Lesson:
        disguise = self._disguises.draw() if disguised else str
        segments = Segments(list(map(disguise, document.texts)), document.roles, [])
        return Lesson(segments, document.labels, tuple(map(disguise, example.summaries)), chance)

    def _happens(self, chance: float) -> bool:
        return self._generator.random() < chance
