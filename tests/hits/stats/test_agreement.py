import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from hits.stats.agreement import Alpha, alpha, percent_agreement
from hits.stats.intervals import wilson

# Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability": four observers, twelve units.
FOUR_OBSERVERS = [
    "111",
    "2232",
    "3333",
    "3333",
    "2222",
    "1234",
    "4444",
    "1121",
    "2222",
    "555",
    "11",
    "3",
]


def counted(units):
    values = sorted({value for unit in units for value in unit if value is not None})
    return np.array([[list(unit).count(value) for value in values] for unit in units]), values


@pytest.mark.parametrize(
    ("level", "value"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)]
)
def test_krippendorffs_own_example_in_either_order(level, value):
    counts, _ = counted(FOUR_OBSERVERS)
    assert alpha(counts, level).value == pytest.approx(value, abs=5e-4)
    assert alpha(counts[:, ::-1], level, [5, 4, 3, 2, 1]).value == pytest.approx(value, abs=5e-4)


def test_every_published_example(real_data):
    examples = json.loads((real_data / "published.json").read_text())
    del examples["_about"]
    checked = 0
    for example in examples.values():
        counts, values = counted(example["units"])
        for name, expected in example["recomputed"].items():
            if name == "percent_agreement":
                assert percent_agreement(counts) == pytest.approx(expected, abs=1e-6)
            elif name in ("nominal", "ordinal", "interval", "ratio"):
                scale = None if name == "nominal" else values
                assert alpha(counts, name, scale).value == pytest.approx(expected, abs=1e-6)
                checked += 1
    assert checked == 9


def test_an_undefined_alpha_says_why():
    assert alpha(np.array([[3, 0], [2, 0], [0, 1]]), "nominal") == Alpha(
        None, "every rating is the same"
    )
    assert alpha(np.array([[1, 0], [0, 1]]), "ordinal") == Alpha(None, "no item has two ratings")


@given(st.integers(1, 5000), st.floats(0, 1))
def test_wilson_equals_scipys(total, share):
    positive = round(total * share)
    expected = binomtest(positive, total).proportion_ci(method="wilson")
    assert wilson(positive, total) == pytest.approx(tuple(expected))
