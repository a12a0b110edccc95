"""Scores summarizers against references. `measure` is the quick look; `compare.compare` makes the full comparison."""

from nsum.evaluation.systems import Measurement, System, as_system, fill, first_words, measure

__all__ = ["Measurement", "System", "as_system", "fill", "first_words", "measure"]
