"""Times `nsum evaluate` beside a plain rouge-score loop that prints the same ROUGE and BLEU.

    python benchmarks/evaluate_speed.py CORPUS.jsonl --words 50

Each side runs as its own process, start-up included. The loop takes one reference a document.
"""

import argparse
import json
import resource
import subprocess
import sys


def plain_loop(path: str, words: int) -> None:
    import sacrebleu
    import sentencex
    from rouge_score.rouge_scorer import RougeScorer

    import nsum
    from nsum.corpus import read_corpus
    from nsum.evaluation.systems import first_words, oracle
    from nsum.rouge import METRICS, Scorer

    def lines(text: str) -> str:
        return "\n".join(sentence for line in text.split("\n") for sentence in sentencex.segment("en", line))

    examples = list(read_corpus(path))
    references = [example.summaries[0] for example in examples]
    scorer = RougeScorer(METRICS, use_stemmer=True)
    systems = {
        "neural": [nsum.summarize(example.text, words=words).text for example in examples],
        "first-words": [first_words(example.text, words) for example in examples],
        "oracle": [oracle(example, Scorer(words, tokenizer="rouge-score"), words) for example in examples],
    }
    rows = []
    for name, summaries in systems.items():
        scores = [scorer.score(lines(theirs), lines(ours)) for theirs, ours in zip(references, summaries, strict=True)]
        means = {metric: {"mean": 100 * sum(s[metric].fmeasure for s in scores) / len(scores)} for metric in METRICS}
        ours, theirs = ([" ".join(text.split()) for text in texts] for texts in (summaries, references))
        rows.append({"name": name, **means, "bleu": sacrebleu.corpus_bleu(ours, [theirs], force=True).score})
    print(json.dumps({"systems": rows}))


def timed(label: str, *command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run([sys.executable, *command], check=True, stdout=subprocess.PIPE).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{label}: {seconds:.1f} s of processor time")
    for row in json.loads(output)["systems"]:
        figures = [value["mean"] for value in row.values() if isinstance(value, dict)]
        print(f"  {row['name']:12}", *(f"{figure:6.2f}" for figure in [*figures, row["bleu"]]))
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--words", default="50")
    parser.add_argument("--plain", action="store_true", help="run only the plain loop")
    arguments = parser.parse_args()
    if arguments.plain:
        plain_loop(arguments.corpus, int(arguments.words))
        return
    options = [arguments.corpus, "--words", arguments.words]
    command = ["-m", "nsum", "evaluate", "--tokenizer", "rouge-score", "--format", "json", "--data", *options]
    ours = timed("nsum evaluate", *command)
    print(f"{timed('plain loop', __file__, '--plain', *options) / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
