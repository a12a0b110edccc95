"""A comparison as a text table or as JSON."""

import json
from collections.abc import Sequence
from typing import Any

from nsum.evaluation.bootstrap import FEWEST_DOCUMENTS, RESAMPLES
from nsum.evaluation.compare import Comparison, Result
from nsum.rouge import METRICS

METRIC_LABELS = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum")
HEADER = ("system", *METRIC_LABELS, "BLEU", "ms/doc", "p (R-1)", "p (R-2)")


def heading(comparison: Comparison) -> str:
    scorer, count = comparison.scorer, len(comparison.examples)
    length = f" at {scorer.words} words" if scorer.words else ""
    return f"{comparison.corpus}: {count:,} document{'s' * (count != 1)}, {'recall' if scorer.duc else 'F1'}{length}"


def cells(result: Result) -> list[str]:
    """One row under HEADER."""
    rouge = [f"{mean:.2f}" for mean in result.means]
    if result.intervals is not None:
        rouge = [f"{mean} ±{(high - low) / 2:.2f}" for mean, (low, high) in zip(rouge, result.intervals, strict=True)]
    time = "-" if result.milliseconds is None else f"{result.milliseconds:.2f}"
    tests = ["-", "-"] if result.p_values is None else [f"{p:.3f}" for p in result.p_values[:2]]
    return [result.name, *rouge, f"{result.bleu:.2f}", time, *tests]


def warnings(comparison: Comparison) -> list[str]:
    return [
        f"{result.seen:,} of these {len(comparison.examples):,} documents were in the training data of {result.name}, "
        "so its figures are too high."
        for result in comparison.results
        if result.seen
    ]


def legend(comparison: Comparison) -> str:
    first = comparison.results[0]
    if first.intervals is None:
        return f"Intervals and tests need at least {FEWEST_DOCUMENTS} documents."
    return f"±: half the 95% interval. p: paired bootstrap against {first.name}, {RESAMPLES:,} resamples."


def as_table(comparisons: Sequence[Comparison]) -> str:
    blocks = []
    for comparison in comparisons:
        rows = [HEADER, *map(cells, comparison.results)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
        notes = [f"Warning: {warning}" for warning in warnings(comparison)]
        notes += [legend(comparison), comparison.signature, comparison.bleu_signature]
        blocks.append("\n".join([heading(comparison), "", *lines, "", *notes]))
    return "\n\n".join(blocks) + "\n"


def as_json(comparisons: Sequence[Comparison]) -> str:
    """One object a corpus, each on its own line."""
    return "".join(json.dumps(_comparison_object(comparison)) + "\n" for comparison in comparisons)


def _comparison_object(comparison: Comparison) -> dict[str, Any]:
    return {
        "corpus": comparison.corpus,
        "documents": len(comparison.examples),
        "words": comparison.scorer.words,
        "measure": "recall" if comparison.scorer.duc else "f1",
        "signature": comparison.signature,
        "bleu_signature": comparison.bleu_signature,
        "systems": [_result_object(result) for result in comparison.results],
    }


def _result_object(result: Result) -> dict[str, Any]:
    rouge = {
        metric: {
            "mean": round(result.means[index], 4),
            "interval": None if result.intervals is None else result.intervals[index].round(4).tolist(),
            "p": None if result.p_values is None else round(result.p_values[index], 4),
        }
        for index, metric in enumerate(METRICS)
    }
    return {
        "name": result.name,
        **rouge,
        "bleu": round(result.bleu, 4),
        "milliseconds": None if result.milliseconds is None else round(result.milliseconds, 4),
        "seen_in_training": result.seen,
    }
