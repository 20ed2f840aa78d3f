import csv
import subprocess
from datetime import timedelta

from django.utils import timezone

from evalsite.models import Job
from generation.models import Candidate, System
from tests.factories import eventually

TRIPLES = (
    "subject,predicate,object\n" + "dog,CapableOf,bark\ncat,CapableOf,purr\nbird,CapableOf,fly\n"
)


def test_a_trained_model_generates_what_it_was_taught(site, write, tiny_gpt2):
    site.run(
        *("train", "mine", "--recipe", "comet", "--model", tiny_gpt2),
        *("--data", write("kb.csv", TRIPLES), "--steps", 150, "--learning-rate", 0.01),
    )
    subjects = write("subjects.txt", "dog\ncat\nbird\n")
    site.run(
        "generate", "out", "--model", "mine", "--subjects", subjects, "--predicates", "capableof"
    )
    best = {}
    for row in csv.DictReader(site.run("dump", "out").splitlines()):
        best.setdefault((row["subject"], row["predicate"]), row["object"])
        assert float(row["score"]) < 0
    assert best == {
        ("dog", "CapableOf"): "bark",
        ("cat", "CapableOf"): "purr",
        ("bird", "CapableOf"): "fly",
    }
    assert System.named("out").provenance["training"]["steps"] == 150


def test_a_killed_worker_loses_and_doubles_nothing(site, write, tiny_gpt2):
    subjects = write("subjects.txt", "\n".join(f"dog {n}" for n in range(60)))
    site.run(
        "generate", "out", "--model", tiny_gpt2, "--subjects", subjects, "--beams", 3, "--queue"
    )
    worker = site.start("worker", "--queue", "gpu", stderr=subprocess.DEVNULL)
    try:
        eventually(Candidate.objects.exists)
    finally:
        worker.kill()
        worker.communicate()
    assert not System.ready().exists()
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    with site.serving():
        eventually(System.ready().exists, 120)
    firsts = Candidate.objects.filter(position=0).values_list("subject", "predicate")
    assert len(firsts) == len(set(firsts)) == 60 * 13


def test_a_missing_model_gets_a_message_and_stores_nothing(site, write):
    model = "no/such-model"
    result = site.attempt("generate", "out", "--model", model, "--subjects", write("s.txt", "dog"))
    assert result.stderr.startswith(f"Error: Cannot load the model '{model}'")
    assert not System.ready().exists()
