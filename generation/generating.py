"""Generation as a job that a new attempt takes up where the last one stopped."""

from collections.abc import Sequence
from itertools import product

from django.db import transaction

from evalsite import database, jobs, staging
from evalsite.errors import InputError
from evalsite.models import Job
from generation import checkpoints, kinds
from generation.models import CANDIDATE_COLUMNS, Candidate, System
from generation.neural import comet

PROMPTS_PER_CHUNK = 16


def start_generation(
    name: str,
    model: str,
    subjects: Sequence[str],
    predicates: Sequence[str],
    beams: int,
    max_tokens: int,
    queue: str,
) -> Job:
    staging.check_free(System, name)
    spellings = {predicate.casefold(): predicate for predicate in comet.PREDICATES}
    predicates = sorted({spellings.setdefault(name.casefold(), name) for name in predicates})
    decoding = {"beams": beams, "max_tokens": max_tokens}
    arguments = {"model": checkpoints.pin(model), "subjects": subjects, **decoding}
    with transaction.atomic():
        job = jobs.create(f"generate {name}", "generation.generating:generate", arguments, queue)
        System.objects.create(
            name=name,
            kind=kinds.ASSERTION.name,
            job=job,
            predicates=predicates,
            provenance={"model": model, "decoding": decoding},
        )
    return job


def generate(run: jobs.Run, model: str, subjects: list[str], beams: int, max_tokens: int) -> None:
    checkpoints.require_models()
    from generation.neural import decoding, loading  # deferred: torch

    system = System.objects.get(job=run.job)
    if system.stage == System.Stage.READY:
        return
    loaded = loading.load(checkpoints.source(model))
    inputs = list(product(subjects, system.predicates))
    done = run.job.done
    for chunk in database.chunks(inputs[done:], PROMPTS_PER_CHUNK):
        prompts = [comet.prompt(*given) for given in chunk]
        for prompt in prompts:
            if len(loaded.tokenizer.encode(prompt)) + max_tokens > loaded.max_tokens:
                raise InputError(f"The subject '{prompt[:60]}…' is too long for this model.")
        results = decoding.complete(loaded, prompts, beams, max_tokens)
        rows = [
            (system.pk, kinds.subject_topic(given[0]), "", *given, text, score, position, None)
            for given, scores in zip(chunk, results, strict=True)
            for position, (text, score) in enumerate(list(scores.items()) or [("", None)])
        ]
        done += len(chunk)
        with transaction.atomic():
            run.advance(done, len(inputs))
            database.insert_rows(Candidate, CANDIDATE_COLUMNS, rows)
    system.size = system.candidates.count()
    system.failed = system.candidates.filter(object="").count()
    system.provenance |= {
        "revision": loaded.revision,
        "training": checkpoints.record(model),
        "versions": loading.library_versions(),
    }
    system.save(update_fields=["size", "failed", "provenance"])
    staging.reveal(system)
