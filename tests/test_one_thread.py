import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from nsum.methods import METHODS
from nsum.model.one_thread import orthonormal, product

# Prints the work that woke another thread. Linux counts each time that a thread goes back to sleep.
WAKERS = """
import json, os, pathlib, sys, time
import numpy as np
import nsum

def sleeps():
    others = [path for path in pathlib.Path("/proc/self/task").iterdir() if path.name != str(os.getpid())]
    while any("(sleeping)" not in (path / "status").read_text() for path in others):
        time.sleep(0.01)
    lines = [line for path in others for line in (path / "status").read_text().splitlines()]
    return [line for line in lines if line.startswith("voluntary")]

def wakes(work):
    before = sleeps()
    work()
    return sleeps() != before

methods, texts = json.load(sys.stdin)
found = [name for name in methods if wakes(lambda: [nsum.summarize(text, method=name, words=500) for text in texts])]
book, query = texts[-1] + " " + " ".join(f"Item v{n} ends." for n in range(30_000)), " ".join(texts[0].split()[:60])
found += ["query"] * wakes(lambda: nsum.summarize(book, query=query, key_phrases=3))
print(json.dumps([found, wakes(lambda: np.ones((500, 500)) @ np.ones((500, 500)))]))
"""


@pytest.mark.parametrize(
    ("rows", "inner", "columns"), [(3, 4, 5), (301, 253, 128), (1, 4000, 500), (5, 30_001, 5), (100_000, 5, 1)]
)
def test_a_product_in_tiles_is_the_whole_product(rows, inner, columns):
    draw = np.random.default_rng(0).random
    left, right = draw((rows, inner)), draw((inner, columns))
    np.testing.assert_allclose(product(left, right), left @ right)
    np.testing.assert_allclose(product(left, right[:, 0]), left @ right[:, 0])


@pytest.mark.parametrize("rows", [50, 683, 30_000])
def test_columns_made_orthonormal_in_blocks_span_the_same_space(rows):
    columns = np.random.default_rng(0).standard_normal((rows, 12))
    columns[:, 5] = columns[:, 4]
    basis = orthonormal(columns)
    np.testing.assert_allclose(basis.T @ basis, np.eye(12), atol=1e-12)
    np.testing.assert_allclose(basis @ (basis.T @ columns), columns, atol=1e-11)


@pytest.mark.skipif(
    sys.platform != "linux" or np.show_config("dicts")["Build Dependencies"]["blas"]["name"] != "scipy-openblas",
    reason="it watches the threads of NumPy's own OpenBLAS through /proc",
)
def test_no_method_wakes_the_threads_of_blas_and_the_program_keeps_them():
    draw = random.Random(0)
    words = [f"w{number}" for number in range(400)]
    lines = [f"The {' '.join(draw.choices(words, k=draw.randint(3, 40)))} ends." for _ in range(1500)]
    given = [[name for name in METHODS if name != "bert"], ["\n".join(lines[:n]) for n in (25, 40, 70, 99, 200, 1500)]]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    printed = subprocess.check_output([sys.executable, "-c", WAKERS], input=json.dumps(given).encode(), env=environment)
    wakers, has_pool = json.loads(printed)
    assert wakers == []
    assert has_pool or len(os.sched_getaffinity(0)) == 1
