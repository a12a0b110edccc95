import json
import random
import time

import pytest

WORDS = ["harbour", "ferry", "council", "bridge", "orchard", "river", "school", "mill", "storm", "market", "opened"]


@pytest.fixture
def write_rows():
    """Writes invented articles with the given ids as JSON Lines."""

    def write(path, ids):
        with path.open("w") as file:
            for number in ids:
                choices = random.Random(number)
                text = " ".join(f"The {' '.join(choices.choices(WORDS, k=9))}." for _ in range(8))
                file.write(json.dumps({"id": number, "text": text}) + "\n")
        return path

    return write


@pytest.fixture
def wait_until():
    def wait(condition):
        end = time.monotonic() + 60
        while not (value := condition()):
            assert time.monotonic() < end
            time.sleep(0.005)
        return value

    return wait
