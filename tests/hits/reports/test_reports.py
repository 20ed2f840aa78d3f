import csv
import io
import json
import subprocess

import krippendorff
import numpy as np
import pytest

from hits import launching, lifecycle, simulation
from hits.exporting import export_csv
from hits.reports.formats import FORMATS
from hits.reports.results import study_report
from tests.factories import live_batch, make_study, make_system, rate_all, soup

VOTES = {
    "shared": ("4", "3", "1"),
    "good": ("4", "4", "skip"),
    "bad": ("2", "1", "4"),
    "split": ("4", "1", "skip"),
    "unknown": ("3", "skip", "skip"),
}
AWKWARD = "=a_b & 50% {x} #1 $^~|<i>"


def reported(study):
    return json.loads(FORMATS["json"].write(study_report(study)))


@pytest.fixture
def study(db):
    make_system(
        "a", [("dog", "HasProperty", word, 1) for word in ("shared", "good", "bad", "split")]
    )
    make_system(
        AWKWARD,
        [
            ("dog", "HasProperty", "shared", 1),
            ("dog", "HasProperty", "unknown", 1),
            ("cat", "IsA", "", ""),
        ],
    )
    study = make_study(["a", AWKWARD], batch={"top": 100})
    launching.launch(study)
    return study


def cast_votes(study, raters=range(3)):
    for rater in raters:
        rate_all(study.batches.get(), lambda text, at=rater: VOTES[text.split()[-1][:-1]][at])


def test_verdicts_and_precision(study):
    cast_votes(study)
    report = reported(study)
    [batch] = report["batches"]
    assert (report["finished"], batch["items"], batch["ratings"], batch["raters"]) == (
        True,
        5,
        15,
        3,
    )
    keys = [
        "items",
        "positive",
        "negative",
        "undecided",
        "failed",
        "precision",
        "precision_decided",
    ]
    assert [[system[key] for key in keys] for system in batch["systems"]] == [
        [4, 2, 1, 1, 0, 1 / 2, 2 / 3],
        [3, 1, 1, 1, 1, 1 / 3, 1 / 2],
    ]


def test_alpha_takes_each_item_once_and_abstentions_as_missing(study):
    cast_votes(study)
    table = np.array(
        [[np.nan if v == "skip" else int(v) for v in votes] for votes in VOTES.values()]
    ).T
    alphas = reported(study)["batches"][0]["alpha"]
    for level in ("nominal", "ordinal", "interval"):
        assert alphas[level]["value"] == pytest.approx(
            krippendorff.alpha(table, level_of_measurement=level)
        )
    assert alphas["binary"]["value"] == pytest.approx(krippendorff.alpha(np.ceil(table / 2)))


def test_an_even_split_is_undecided(db):
    batch = live_batch(items=1, raters=2)
    rate_all(batch, "4")
    rate_all(batch, "1")
    [system] = reported(batch.study)["batches"][0]["systems"]
    assert (system["undecided"], system["precision"], system["precision_decided"]) == (1, 0, None)


@pytest.mark.parametrize("raters", [0, 2])
def test_an_unfinished_study_says_so_in_every_format(study, raters):
    cast_votes(study, range(raters))
    report = reported(study)
    assert [system["incomplete"] for system in report["batches"][0]["systems"]] == [4, 2]
    assert report["batches"][0]["systems"][0]["precision"] is None
    for format in FORMATS.values():
        assert "unfinished" in format.write(study_report(study))


def test_a_simulated_study_says_so_everywhere(study, researcher):
    simulation.simulate(study)
    for name in FORMATS:
        assert b"simulated" in researcher.get(f"/studies/study/report/{name}").getvalue()
    assert researcher.get("/studies/study/ratings.csv").getvalue().count(b"simulated") == 15
    assert soup(researcher.get("/studies/study/")).h2.text == "Typicality@100 (simulated)"


def test_a_withdrawn_item_enters_no_number(study):
    cast_votes(study)
    lifecycle.withdraw(study, study.batches.get().items.get(text__contains="bad").number)
    [batch] = reported(study)["batches"]
    assert (batch["ratings"], batch["systems"][0]["items"], batch["systems"][0]["withdrawn"]) == (
        12,
        3,
        1,
    )
    assert "bad" not in "".join(export_csv(study))


def test_export_names_raters_by_pseudonym_unless_asked(study):
    cast_votes(study)
    study.raters.filter(pk=study.raters.earliest("pk").pk).update(outside_id="P-77")
    rows = list(csv.DictReader(io.StringIO("".join(export_csv(study)))))
    shared = [row for row in rows if row["text"] == "A dog is shared."]
    assert [(row["answer"], row["systems"]) for row in shared] == [
        (v, f"a|{AWKWARD}") for v in "431"
    ]
    assert {row["rater"] for row in rows} == set(study.raters.values_list("pseudonym", flat=True))
    assert "".join(export_csv(study, real_ids=True)).count("P-77") == 5


def test_names_stay_text_in_csv_and_markdown(study):
    cast_votes(study)
    rows = list(csv.DictReader(io.StringIO(FORMATS["csv"].write(study_report(study)))))
    assert [(row["system"], row["items"]) for row in rows] == [("a", "4"), (f"'{AWKWARD}", "3")]
    assert r"| =a\_b \& 50% {x} #1 \$^\~\|\<i\> |" in FORMATS["md"].write(study_report(study))


def test_latex_is_laid_out_like_the_papers_and_compiles(study, write, program):
    cast_votes(study)
    for name in ("[art]", "*para"):
        make_system(
            name, [("P", "C", name, data) for data in ("D2", "D3")], "premise,claim,output,dataset"
        )
    premises = make_study(
        ["[art]", "*para"], name="p", batch={"question": "plausibility", "by": "dataset"}
    )
    launching.launch(premises)
    for _ in range(3):
        rate_all(premises.batches.get(), lambda text: "yes" if "para" in text else "no")
    table2, table5 = (FORMATS["latex"].write(study_report(each)) for each in (study, premises))
    assert r"\multicolumn{3}{c}{Typicality@100}" in table2
    assert "System & Typical & Untypical & 95\\% CI \\\\\n\\midrule\na & 50.0 & 25.0 & " in table2
    assert "\\midrule\nD3 & {[}art{]} & 0.0 & 0.0--79.3 \\\\\n & {*}para & 100.0 &" in table5
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    paper = write("paper.tex", preamble + table2 + table5 + r"\end{document}")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", paper.name]
    result = subprocess.run(command, cwd=paper.parent, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
