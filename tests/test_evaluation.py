import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import sacrebleu
from lxml import html

from nsum import InputError, Summarizer
from nsum.cli import main
from nsum.corpus import Example, fingerprint, read_corpus, write_corpus
from nsum.evaluation import as_system, bootstrap, experiment, fill, first_words, measure
from nsum.evaluation.compare import Entry, compare
from nsum.evaluation.outside import read_summaries
from nsum.evaluation.protocol import default_words, follows_duc
from nsum.rouge import METRICS, Scorer

ROOT = Path(__file__).parent.parent
DUC = ROOT / "examples/duc"
EXAMPLES = list(read_corpus(DUC))
PAIR = [Example("a", "Red fox runs. Blue owl sits.", ("Blue owl sits.",)), Example("b", "Rain fell.", ("Rain fell.",))]


def evaluate(capsys, *options):
    assert main(["evaluate", "--format", "json", *map(str, options)]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_fill_stops_with_the_sentence_that_crosses_the_budget():
    ranked = iter(["a b", "c d", "e"])
    assert fill(ranked, 3) == "a b\nc d"
    assert list(ranked) == ["e"]


def test_measure_cuts_what_a_system_gives():
    assert measure(lambda text, words: text, PAIR, words=3)[:2] == (50, 50)
    assert measure(first_words, PAIR, words=6, duc=True)[:2] == (100, 100)
    with pytest.raises(InputError, match="no documents"):
        measure(first_words, [], words=3)


def test_only_ranked_terms_cross_the_budget():
    lead = Summarizer(method="lead")
    assert as_system(lead)(PAIR[0].text, 4) == "Red fox runs."
    assert as_system(lead, ranked=True)(PAIR[0].text, 4) == "Red fox runs.\nBlue owl sits."


def test_the_protocol_follows_the_corpus():
    assert [follows_duc(path) for path in (DUC, "DUC2002.jsonl", "ducks.jsonl")] == [True, True, False]
    assert default_words([Example("a", "x", ("w " * 40, "w " * 54))], duc=False) == 50
    assert default_words(PAIR, duc=True) == 100


def test_intervals_and_p_values_agree_with_the_normal_approximation():
    noise = np.random.default_rng(3).standard_normal((400, 1))
    noise = (noise - noise.mean()) / noise.std()
    assert bootstrap.intervals(50 + 20 * noise)[0] == pytest.approx([50 - 1.96, 50 + 1.96], abs=0.2)
    base = np.random.default_rng(4).uniform(0, 90, (400, 1))
    assert bootstrap.p_values(base + noise + 1.96 / 20, base) == pytest.approx(0.05, abs=0.02)
    assert bootstrap.p_values(base, base) == 1
    assert bootstrap.p_values(base + 0.1, base) < 0.002


def test_too_few_documents_get_no_interval_or_test():
    assert bootstrap.intervals(np.ones((3, 1))) is None
    assert bootstrap.p_values(np.ones((3, 1)), np.zeros((3, 1))) is None


def test_lsum_does_not_depend_on_line_breaks():
    example = Example("a", "x", ("The ferry left at dawn. Heavy fog covered the bay.",))
    entry = Entry("x", ["Heavy fog covered the bay. The ferry left at dawn."])
    assert compare("c", [example], [entry], Scorer()).results[0].means[2:].tolist() == [50, 100]


def test_bleu_is_sacrebleus_with_any_number_of_references():
    texts = ["The ferry left the port at dawn.", "Heavy fog covered the whole bay."]
    first, second = ["The ferry left the port late.", "Fog covered the whole bay."], ["It left the port at dawn.", None]
    examples = [Example("a", "x", (first[0], second[0])), Example("b", "x", (first[1],))]
    result = compare("c", examples, [Entry("x", texts)], Scorer()).results[0]
    assert result.bleu == pytest.approx(sacrebleu.corpus_bleu(texts, [first, second]).score)


def test_bleu_reads_chinese_by_character():
    comparison = compare(
        "c", [Example("a", "x", ("渡轮清晨离开港口。",))], [Entry("x", ["渡轮清晨离开码头。"])], Scorer()
    )
    assert 40 < comparison.results[0].bleu < 80


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.txt", "One.\r\n\r\n"),
        ("s.jsonl", '{"summary": "One."}\n{"prediction": ""}'),
        ("s.jsonl", '{"id": "b", "text": ""}\n{"id": "c", "text": "Spare."}\n{"id": "a", "summary": ["One."]}'),
        ("s.csv", "ID,Summary\nb,\na,One.\n"),
    ],
)
def test_outside_summaries_pair_by_id_or_in_order(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_summaries(tmp_path / name, PAIR) == ["One.", ""]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.txt", "One.", "1 summaries for 2 documents"),
        ("s.jsonl", '{"id": "a", "summary": "One."}', "no summary for 1 of the documents, such as 'b'"),
        ("s.jsonl", '{"id": "a", "summary": "One."}\n{"id": "a", "summary": "Two."}', "s.jsonl:2: the id 'a' stands"),
        ("s.jsonl", '{"summary": "One."}\n{"error": "blank"}', "s.jsonl:2: no text"),
        ("s.jsonl", '{"summary": "One."}\n{"summary"', "s.jsonl:2: not valid JSON"),
    ],
)
def test_outside_summaries_are_never_guessed(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        read_summaries(tmp_path / name, PAIR)


def test_the_table_has_baselines_intervals_and_a_signature(capsys):
    assert main(["evaluate", "--data", str(DUC)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("20 documents, recall at 100 words")
    assert [(line.split()[0], line.count("±")) for line in lines[3:6]] == [
        ("neural", 4),
        ("first-words", 4),
        ("oracle", 4),
    ]
    assert lines[-2].startswith(f"{Scorer(100, duc=True).signature}|terms:whole")


@pytest.mark.parametrize("ranked", [False, True])
def test_the_command_agrees_with_measure_and_the_oracle_leads(capsys, ranked):
    options = ["--data", DUC, "--method", "luhn", "lead", "--words", 30, "--protocol", "f1", *["--ranked"] * ranked]
    [report] = evaluate(capsys, *options)
    luhn, *others, oracle = report["systems"]
    expected = measure(as_system(Summarizer(method="luhn"), ranked=ranked), EXAMPLES, words=30)
    assert [luhn["rouge1"]["mean"], luhn["rouge2"]["mean"]] == pytest.approx(expected[:2], abs=1e-4)
    assert luhn["rouge1"]["interval"][0] < luhn["rouge1"]["mean"] < luhn["rouge1"]["interval"][1]
    assert luhn["rouge1"]["p"] is None
    assert oracle["rouge2"]["p"] < 0.01
    assert all(system["rouge2"]["mean"] < oracle["rouge2"]["mean"] for system in others)


def test_ready_made_summaries_are_scored_in_the_order_named(tmp_path, capsys):
    (tmp_path / "s.txt").write_text("\n".join(example.summaries[0] for example in EXAMPLES))
    options = ["--summaries", tmp_path / "s.txt", "--method", "lead", "--limit", 12, "--no-cut", "--no-baselines"]
    [report] = evaluate(capsys, "--data", DUC, *options)
    perfect, lead = report["systems"]
    assert (report["documents"], lead["name"], perfect["milliseconds"]) == (12, "lead", None)
    assert [perfect[metric]["mean"] for metric in METRICS] + [perfect["bleu"]] == [100] * 5


def test_the_output_of_summarize_can_be_scored(tmp_path, capsys):
    corpus, made = tmp_path / "c.jsonl", tmp_path / "made.jsonl"
    write_corpus([Example(example.id, example.text, example.summaries) for example in EXAMPLES], corpus)
    assert main(["summarize", str(corpus), "--method", "luhn", "--words", "30", "--output", str(made)]) == 0
    [report] = evaluate(capsys, "--data", corpus, "--summaries", made, "--method", "luhn", "--words", 30)
    assert report["systems"][0]["rouge2"]["mean"] == report["systems"][1]["rouge2"]["mean"] > 0


def test_queries_are_scored_against_their_own_answers(tmp_path, capsys):
    queries = [{"query": "owl", "summary": "Blue owl sits."}, {"query": "fox", "summary": "Red fox runs."}]
    (tmp_path / "q.jsonl").write_text(json.dumps({"text": PAIR[0].text, "summary": "Animals.", "queries": queries}))
    [report] = evaluate(capsys, "--data", tmp_path / "q.jsonl", "--queries", "--method", "frequency", "--words", 3)
    assert [system["rouge1"]["mean"] for system in report["systems"]] == [100, 50, 100]


def test_it_says_when_documents_were_in_the_training_data(monkeypatch, capsys):
    prints = np.array(sorted(fingerprint(example.text.upper()) for example in EXAMPLES[:3]), dtype=np.uint64)
    trained = SimpleNamespace(model=SimpleNamespace(fingerprints=prints), summarize=Summarizer(method="lead").summarize)
    monkeypatch.setattr(experiment, "Summarizer", lambda *_, **__: trained)
    assert main(["evaluate", "--data", str(DUC), "--model", "mine"]) == 0
    assert "3 of these 20 documents were in the training data of mine" in capsys.readouterr().out


def test_the_report_shows_best_and_worst_and_keeps_text_as_text(tmp_path):
    tag = "<script>alert(1)</script>"
    write_corpus([*PAIR[1:], Example(tag, f"See {tag} here.", (f"Other {tag} words.",), tag)], tmp_path / "<b>.jsonl")
    options = ["--data", str(tmp_path / "<b>.jsonl"), "--method", "lead", "--output", str(tmp_path / "r.html")]
    assert main(["evaluate", *options]) == 0
    page = html.parse(tmp_path / "r.html")
    assert page.xpath("//script | //b") == []
    assert page.xpath("//article//strong/text()") == ["b", tag]
    assert len(page.xpath("//svg/rect")) == 3 * len(METRICS)


@pytest.mark.parametrize(
    "options", [["--words", "0"], ["--method", "magic"], ["--ranked", "--no-cut"], ["--output", str(DUC / "README.md")]]
)
def test_bad_options_are_usage_errors(options):
    with pytest.raises(SystemExit, match="2"):
        main(["evaluate", "--data", str(DUC), *options])
