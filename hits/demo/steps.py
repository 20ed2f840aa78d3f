"""Each step keeps what an earlier run left."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from evalsite import jobs, processes
from evalsite.errors import InputError
from evalsite.models import Job
from evalsite.tables.reading import read_list
from evalsite.terminal import note, progress_bar
from evalsite.tomlfiles import read_toml
from generation import checkpoints
from generation.generating import start_generation
from generation.importing import DataFile, import_system
from generation.models import System
from generation.training import start_training
from hits import dealing, lifecycle, simulation
from hits.creation import create_study
from hits.drafting import draft
from hits.models import Study
from hits.studyfile import StudySpec

FOLDER = Path(__file__).parent
KNOWLEDGE_BASE, STAND_IN, GENERATED = "example-kb", "example-noisy-kb", "comet-demo"
EXAMPLES = (KNOWLEDGE_BASE, STAND_IN, "example-premises-a", "example-premises-b")
SCHEDULE = {"epochs": 3, "steps": None, "batch_size": 16, "learning_rate": 2e-4, "seed": 1}
BEAMS, MAX_TOKENS = 5, 6


def import_examples() -> None:
    for name in EXAMPLES:
        if not System.ready().filter(name=name).exists():
            system = import_system(name, [DataFile(FOLDER / f"{name}.csv")])
            note(f"Imported {system.size} {system.kind}s as {name}.")


def generate_or_fall_back(model: str) -> str:
    """The system to set against the example knowledge base."""
    if System.ready().filter(name=GENERATED).exists():
        return GENERATED
    if not processes.models_installed():
        note(f"Using the bundled examples alone. To add generation: {checkpoints.INSTALL_MODELS}")
        return STAND_IN
    interrupted = Job.objects.exclude(state__in=[Job.State.DONE, Job.State.FAILED])
    interrupted.update(state=Job.State.FAILED, error="The demo was interrupted.")
    try:
        with processes.running(processes.worker("gpu")) as workers:
            if not checkpoints.record(GENERATED):
                note(f"Fine-tuning {model} on {KNOWLEDGE_BASE}, in a Celery worker.")
                data = FOLDER / f"{KNOWLEDGE_BASE}.csv"
                wait(start_training(GENERATED, model, data, SCHEDULE, "gpu"), "Training", workers)
            subjects = read_list(FOLDER / "subjects.txt", "subject")
            predicates = System.named(KNOWLEDGE_BASE).predicates
            note(f"Generating assertions about {len(subjects)} subjects.")
            job = start_generation(
                GENERATED, GENERATED, subjects, predicates, BEAMS, MAX_TOKENS, "gpu"
            )
            wait(job, "Generating", workers)
    except InputError as error:
        note(f"{error}\nGoing on with the bundled examples alone.")
        return STAND_IN
    return GENERATED


def wait(job: Job, title: str, workers: processes.Supervisor) -> None:
    with progress_bar(title) as progress:

        def look_after(done: int, total: int) -> None:
            progress(done, total)
            workers.restart_ended()
            jobs.recover()

        jobs.follow(job, look_after)


def stored(file: str, **changes: Any) -> Study:
    spec = read_toml(FOLDER / file, StudySpec).model_copy(update=changes)
    return Study.ready().filter(name=spec.name).first() or create_study(draft(spec, FOLDER))


def rehearsed_studies(compared: str) -> Iterator[Study]:
    name = "assertions" if compared == GENERATED else "bundled-assertions"
    for study in (
        stored("assertions.toml", name=name, systems=[KNOWLEDGE_BASE, compared]),
        stored("premises.toml"),
    ):
        if study.state != Study.State.CLOSED:
            with progress_bar("Simulating raters") as progress:
                simulation.simulate(study, progress=progress)
        yield study


def visitors_study(compared: str) -> Study:
    """A live study with work left in it."""
    for number in count(1):
        name = "try-it" if number == 1 else f"try-it-{number}"
        study = stored("try-it.toml", name=name, seed=number, systems=[KNOWLEDGE_BASE, compared])
        if study.state == Study.State.DRAFT:
            lifecycle.launch(study)
        if study.state == Study.State.LIVE and dealing.has_free_places(study.batches.get()):
            break
    return study
