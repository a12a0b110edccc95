import gzip
import json
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from filelock import FileLock
from gensim.models import FastText, KeyedVectors, fasttext

import nsum
from nsum.cli import main
from nsum.corpus import read_corpus
from nsum.model import arrays, load
from nsum.model.encode import encode
from nsum.model.features import statistic_names
from nsum.model.network import score
from nsum.model.vocabulary import Vocabulary
from nsum.text.sentences import split
from nsum.training import cache
from nsum.training.config import Config, read_settings
from nsum.training.labels import reference_labels
from nsum.training.lessons import Teacher
from nsum.training.network import Network
from nsum.training.sources import Sources, Spool
from nsum.training.vector_files import read_vectors

ROOT = Path(__file__).parent.parent
DUC = ROOT / "examples" / "duc"
SMALL = ["--data", str(DUC), "--epochs", "2", "--hidden", "8", "--dim", "8", "--batch-size", "4", "--folds", "1"]


def train(out, *flags):
    return main(["train", "--out", str(out), *SMALL, *map(str, flags)])


def same_weights(first, second):
    return all(np.array_equal(weight, load(second).weights[name]) for name, weight in load(first).weights.items())


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    out = tmp_path_factory.mktemp("run") / "model.nsum"
    assert train(out) == 0
    return out


def test_a_run_leaves_a_model_its_config_and_a_plot(trained, article):
    metadata = load(trained).metadata
    assert list(metadata["trained_on"]) == ["duc"]
    assert metadata["history"][-1]["loss"] < metadata["history"][0]["loss"]
    folder = Path(f"{trained}.run")
    assert sorted(path.name for path in folder.iterdir()) == ["config.toml", "training.png"]
    assert Config(**read_settings(folder / "config.toml")) == Config(**metadata["config"])
    assert len(nsum.summarize(article, model=trained, sentences=3).sentences) == 3


def test_it_learns_a_cue_that_the_opening_lacks(tmp_path, capsys):
    generator, words = np.random.default_rng(0), [f"w{number}x" for number in range(300)]
    with (tmp_path / "cue.jsonl").open("w") as file:
        for _ in range(120):
            lines = [f"Then {' '.join(generator.choice(words, 9))}." for _ in range(10)]
            key = generator.integers(3, 10)
            lines[key] = lines[key].replace("Then", "Verdict")
            print(json.dumps({"text": " ".join(lines), "summary": lines[key]}), file=file)
    assert main(["train", "--data", str(tmp_path / "cue.jsonl"), "--out", str(tmp_path / "cue.nsum"), "--folds=1"]) == 0
    verdict = load(tmp_path / "cue.nsum").metadata["verdict"]
    new, first_words = (verdict["rouge"][name][1][0] for name in ("new", "first_words"))
    assert new > 90 > 10 > first_words and verdict["outcome"] == "better"
    assert f"{new:.2f}" in capsys.readouterr().out


def test_it_learns_junk_and_leaning_from_labelled_sentences_beside_references(tmp_path):
    generator, words = np.random.default_rng(0), [f"w{number}x" for number in range(300)]

    def row(labelled):
        best, junk, leans = (generator.permutation(8)[:3] + 1).tolist()
        openings = {best: "Verdict", junk: "Thanks", leans: "However"}
        lines = [f"{openings.get(index, 'Then')} {' '.join(generator.choice(words, 9))}." for index in range(10)]
        labels = {"sentences": lines, "best": [best], "junk": [junk], "leans": [leans]}
        return {"text": " ".join(lines), "summary": lines[best]} | (labels if labelled else {})

    (tmp_path / "mixed.jsonl").write_text("".join(json.dumps(row(index % 2)) + "\n" for index in range(120)))
    assert main(["train", "--data", str(tmp_path / "mixed.jsonl"), "--out", str(tmp_path / "m.nsum"), "--folds=1"]) == 0
    model, new = load(tmp_path / "m.nsum"), row(True)
    assert model.judges and model.metadata["validation"]["gist"] == 100
    text = encode([split(nsum.Document(new["text"]))], model.vocabulary)
    found = score(arrays, model.weights, text, model.page_len).outputs.argmax(0).tolist()
    assert found == [*new["best"], *new["best"], *new["junk"], *new["leans"]]


def test_beside_labelled_documents_only_foreign_ones_get_their_abstract_and_a_lower_chance():
    junk = [f"This notice number {n} may not be copied or passed on without the owner's consent." for n in (1, 2)]
    labelled, english, german = read_corpus(
        [
            {"sentences": [*junk, "The dam was drained."], "best": [2], "junk": [0, 1], "language": "en"},
            {"text": "The ferry left. It came back.", "summary": "A ferry sailed.", "language": "en"},
            {"text": "Die Fähre fuhr ab. Sie kam zurück.", "summary": "Eine Fähre fuhr.", "language": "de"},
        ]
    )
    teacher = Teacher(Config(ciphered=0.0), load(None).vocabulary, np.random.default_rng(0))

    def seen(example):
        lessons = [lesson for _ in range(30) for lesson in teacher.lessons(example)]
        return {(lesson.chance, example.summaries[0] in lesson.segments.texts) for lesson in lessons}

    assert seen(german) == {(1, False)}
    teacher.lessons(labelled)
    assert seen(english) == {(1, False)}
    assert seen(german) == {(0.5, False), (0.5, True)}


def test_runs_repeat_and_the_second_skips_preparation(trained, tmp_path, capsys):
    assert train(tmp_path / "fresh") == train(tmp_path / "cached") == train(tmp_path / "other", "--seed", 1) == 0
    assert capsys.readouterr().err.count("using the features prepared") == 1
    assert same_weights(trained, tmp_path / "fresh") and same_weights(trained, tmp_path / "cached")
    assert not same_weights(trained, tmp_path / "other")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_stopped_run_fails_and_resumes_to_the_same_model(tmp_path, capsys, name, status):
    flags, out = ["--epochs", "12", "--patience", "25"], tmp_path / "killed"
    with subprocess.Popen([sys.executable, ROOT / "scripts" / "train.py", "--out", out, *SMALL, *flags]) as process:
        while not Path(f"{out}.run", "last.ckpt").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)  # so that it cannot finish meanwhile
        rival = train(out, *flags, "--overwrite")
        process.send_signal(getattr(signal, name))
        process.send_signal(signal.SIGCONT)
    assert rival == 1 and "another run is training" in capsys.readouterr().err
    assert process.returncode == status and not out.exists()
    assert train(out, *flags) == train(out, *flags, "--resume", "--hidden", 9) == 1
    assert ["unfinished run" in line or "cannot resume" in line for line in capsys.readouterr().err.splitlines()].count(
        True
    ) == 2
    assert train(out, *flags, "--resume") == train(tmp_path / "whole", *flags) == 0
    assert same_weights(out, tmp_path / "whole")


def test_ctrl_c_is_not_a_failure_of_training(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Network, "forward", interrupted)
    assert train(tmp_path / "m") == 130
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_killed_runs_scratch_goes_and_a_living_runs_stays(tmp_path):
    dead, living = (tmp_path / f"unfinished-{digit * 16}" for digit in "ab")
    for folder in (dead, living):
        folder.mkdir()
        (folder / "examples.jsonl").touch()
    with FileLock(tmp_path / f".{'b' * 16}.lock"), cache.workspace(tmp_path / ("c" * 16), print) as scratch:
        assert scratch.is_dir()
    assert list(tmp_path.glob("unfinished-*")) == [living]


def key_of(path, **settings):
    return cache.cache_key(Config(**settings), Sources([path]), is_output=lambda _: False)


def test_the_cache_follows_the_contents_behind_links(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "store").mkdir()
    (tmp_path / "corpus" / "linked").symlink_to(tmp_path / "store")
    keys = []
    for text in ("one", "two", "one"):
        (tmp_path / "store" / "rows.jsonl").write_text(text)
        keys.append(key_of(tmp_path / "corpus"))
    assert keys[0] == keys[2] != keys[1]


def test_the_cache_follows_only_what_shapes_features(tmp_path, monkeypatch):
    assert all(list(cache._PACKAGE.glob(pattern)) for pattern in cache._CODE)
    package = shutil.copytree(cache._PACKAGE, tmp_path / "nsum", ignore=shutil.ignore_patterns("*.nsum", "*.pyc"))
    monkeypatch.setattr(cache, "_PACKAGE", package)
    before = key_of(DUC)
    (package / "cli" / "train.py").write_text("")
    assert key_of(DUC, epochs=3) == before != key_of(DUC, dim=3)
    (package / "text" / "words.py").write_text("")
    assert key_of(DUC) != before


@pytest.mark.parametrize("flag", ["--data", "--validation", "--exclude", "--config", "--vectors", "--init"])
def test_the_model_never_replaces_an_input(trained, tmp_path, capsys, flag):
    contents = trained.read_bytes() if flag == "--init" else b"seed = 1\n"
    (tmp_path / "input").write_bytes(contents)
    assert train(tmp_path / "input", flag, tmp_path / "input", "--overwrite") == 1
    assert "input" in capsys.readouterr().err.replace(str(tmp_path / "input"), "")
    assert (tmp_path / "input").read_bytes() == contents


def test_stops_early_when_validation_stalls(tmp_path):
    assert (
        train(tmp_path / "m", "--epochs", 30, "--patience", 2, "--learning-rate", 0, "--vector-learning-rate", 0) == 0
    )
    assert len(load(tmp_path / "m").metadata["history"]) == 3


def test_two_processes_train_one_model(tmp_path):
    command = [sys.executable, "-m", "nsum", "train", "--out", tmp_path / "m", "--devices", "2", *SMALL]
    subprocess.run(command, check=True, timeout=300)
    first, second = load(tmp_path / "m").metadata["history"]
    assert second["loss"] < first["loss"]


def test_a_diverging_run_says_so_and_saves_nothing(tmp_path, capsys):
    assert train(tmp_path / "m", "--learning-rate", 1e9) == 1
    assert "diverged" in capsys.readouterr().err and not (tmp_path / "m").exists()


def test_an_existing_model_is_kept(trained, capsys):
    before = trained.read_bytes()
    assert train(trained) == 1
    assert "--overwrite" in capsys.readouterr().err and trained.read_bytes() == before


def test_flags_override_the_config_and_dense_trains(tmp_path):
    assert train(tmp_path / "m", "--config", ROOT / "configs" / "paper.toml", "--page-len", 5) == 0
    config = load(tmp_path / "m").metadata["config"]
    assert (config["network"], config["page_len"], config["hidden"]) == ("dense", 5, 8)


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.toml")))
def test_every_config_is_valid(path):
    settings = read_settings(path)
    assert settings and all(getattr(Config(**settings), name) == value for name, value in settings.items())


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("pagelen = 3", "unknown key 'pagelen'"),
        ("seed = 1.5", "whole number"),
        ("dropout = 2", "dropout"),
        ("=", "not TOML"),
    ],
)
def test_a_bad_config_is_refused(tmp_path, capsys, toml, message):
    (tmp_path / "bad.toml").write_text(toml)
    assert train(tmp_path / "m", "--config", tmp_path / "bad.toml") == 1
    assert message in capsys.readouterr().err


def test_fine_tuning_starts_from_the_model(trained, tmp_path):
    assert (
        train(tmp_path / "m", "--init", trained, "--learning-rate", 0, "--vector-learning-rate", 0, "--new-words", 0)
        == 0
    )
    for name, weight in load(trained).weights.items():
        np.testing.assert_allclose(load(tmp_path / "m").weights[name], weight, atol=1e-4)
    assert train(tmp_path / "wider", "--init", trained, "--hidden", 9) == 1


def test_folded_weights_compute_what_was_trained():
    generator = np.random.default_rng(0)
    statistics = generator.normal(3, 2, (50, len(statistic_names()[0]))).astype(np.float32)
    statistics[:, 0] = 1
    vocabulary = Vocabulary("boat", np.ones(1), np.ones(1))
    store = SimpleNamespace(
        vocabulary=vocabulary,
        labelled=np.zeros(1),
        vectors=np.zeros((15, 4), np.float32),
        sample_statistics=lambda: statistics,
    )
    network = Network(Config(dim=4), store)
    inputs = torch.tensor(np.hstack([statistics, generator.normal(size=(50, 12))]), dtype=torch.float32)
    trained = (inputs - network.mean) / network.scale @ network.weights["digest"].detach()
    np.testing.assert_allclose(inputs @ network.plain_weights()["digest"], trained, atol=1e-4)


@pytest.mark.parametrize("name", ["glove.txt", "vectors.txt", "vectors.bin", "vectors.kv"])
def test_vectors_come_from_any_file_that_gensim_reads(tmp_path, name):
    vectors = KeyedVectors(5)
    vectors.add_vectors(["The", "the", "harbour", "new_york", "storm"], np.random.default_rng(0).normal(size=(5, 5)))
    path = str(tmp_path / name)
    if name.endswith(".kv"):
        vectors.save(path)
    else:
        vectors.save_word2vec_format(path, binary=name.endswith(".bin"), write_header=name != "glove.txt")
    assert train(tmp_path / "m", "--vectors", path, "--epochs", 1) == 0
    model = load(tmp_path / "m")
    assert (sorted(model.vocabulary.words), model.weights["vectors"].shape[1]) == (["harbour", "storm", "the"], 5)
    assert model.metadata["config"]["vectors"] == name


def random_vectors(dim):
    vectors = KeyedVectors(dim)
    vectors.add_vectors(["the", "harbour", "storm"], np.random.default_rng(dim).normal(size=(3, dim)))
    return vectors


@pytest.mark.parametrize("name", ["fasttext.bin.gz", "word2vec.bin.gz", "word2vec-binary.gz", "text.vec.gz"])
def test_compressed_vectors_keep_their_values(tmp_path, name):
    plain, vectors = tmp_path / "plain", random_vectors(5)
    if name.startswith("fasttext"):
        model = FastText([vectors.index_to_key], vector_size=5, min_count=1, bucket=20, workers=1)
        fasttext.save_facebook_model(model, str(plain))
        vectors = model.wv
    else:
        vectors.save_word2vec_format(str(plain), binary=name.startswith("word2vec"))
    packed = gzip.compress(plain.read_bytes())
    (tmp_path / name).write_bytes(packed)
    found = read_vectors(tmp_path / name, 5, tmp_path)
    np.testing.assert_allclose([found[word] for word in vectors.index_to_key], vectors.vectors, atol=1e-6)
    (tmp_path / name).write_bytes(packed[:-20])
    with pytest.raises(nsum.InputError, match="cut short"):
        read_vectors(tmp_path / name, 5, tmp_path)


@pytest.mark.parametrize(("wanted", "taken"), [(2, 4), (5, 8), (32, 16)])
def test_gloves_zip_gives_the_smallest_vectors_that_are_large_enough(tmp_path, wanted, taken):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for dim in (16, 4, 8):
            random_vectors(dim).save_word2vec_format(str(tmp_path / "plain"), write_header=False)
            archive.write(tmp_path / "plain", f"glove.6B.{dim}d.txt")
    found = read_vectors(tmp_path / "glove.zip", wanted, tmp_path)
    np.testing.assert_allclose(found["storm"], random_vectors(taken)["storm"], atol=1e-6)


def test_bad_rows_are_reported_and_the_rest_is_learned(tmp_path, capsys):
    data = ROOT / "tests" / "cases" / "train-bad-rows.jsonl"
    assert main(["train", "--data", str(data), "--out", str(tmp_path / "m"), "--epochs", "1"]) == 0
    assert capsys.readouterr().err.count("skipped") == 3
    for row in map(json.loads, data.read_text().splitlines()[::4]):
        assert reference_labels(row["text"].split(". "), [row["summary"]])[1, :3].min() > 0.5


def test_no_document_is_on_both_sides(tmp_path):
    def corpus(name, numbers, form):
        (tmp_path / name).write_text(
            "".join(json.dumps({"text": form.format(n), "summary": "Boat."}) + "\n" for n in numbers)
        )
        return [tmp_path / name]

    data = corpus("a.jsonl", [*range(10), *range(10)], "Boat {} left.")
    sources = Sources(data, corpus("b.jsonl", [0, 1], "BOAT  {} left"), corpus("c.jsonl", [2], "Boat {} left."))
    spool = Spool(tmp_path / "spool", sources, Config(), print)
    assert sorted(example.text for example in spool.examples(spool.training)) == [
        f"Boat {n} left." for n in range(3, 10)
    ]
    training, validation, (test,), _ = Spool(tmp_path / "spool", Sources(data), Config(folds=1), print).split
    assert sorted([*training, *validation, *test]) == list(range(10)) and len(validation) == len(test) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_repeated_document_keeps_its_labels_unless_it_is_held_out(tmp_path, order):
    def corpus(name, numbers, **fields):
        rows = [{"text": f"Boat {n} left. It came back.", "summary": "Boat."} | fields for n in numbers]
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    data = [corpus("plain.jsonl", [1, 2, 3]), corpus("labelled.jsonl", [0, 1, 2], chosen=[0])][::order]
    spool = Spool(tmp_path / "spool", Sources(data, [corpus("held.jsonl", [0])]), Config(), print)
    found = zip(spool.examples(spool.training), spool.corpora[spool.training], strict=True)
    assert {example.text[:6]: (name, example.labels is not None) for example, name in found} == {
        "Boat 1": ("labelled", True),
        "Boat 2": ("labelled", True),
        "Boat 3": ("plain", False),
    }


def test_sweep_compares_page_lengths(tmp_path, capsys):
    assert main(["sweep", "--out", str(tmp_path), "--page-lens", "3", "10", "--test", str(DUC), *SMALL]) == 0
    assert [line.split("\t")[0] for line in capsys.readouterr().out.splitlines()] == [
        "page_len",
        "3",
        "10",
        "first words",
    ]
    assert load(tmp_path / "page-3.nsum").page_len == 3
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")
