from pathlib import Path
from typing import Annotated, Literal

import typer

from evalsite import jobs
from evalsite.models import Job
from evalsite.tables.reading import read_list
from evalsite.terminal import progress_bar, say
from generation import checkpoints
from generation.commands.systems import comma_list, summary
from generation.generating import start_generation
from generation.models import System
from generation.neural import comet
from generation.training import start_training

Model = Annotated[str, typer.Option(help="A trained name, a folder or a hub id.")]
Queue = Annotated[bool, typer.Option("--queue", help="Hand the job to the Celery workers.")]


def train(
    name: str,
    recipe: Annotated[Literal["comet"], typer.Option()],
    model: Model,
    data: Annotated[Path, typer.Option(help="Assertions, in any format that `import` reads.")],
    steps: Annotated[int | None, typer.Option(min=1, help="Train this many batches.")] = None,
    epochs: Annotated[float, typer.Option(min=0.001)] = 1,
    batch_size: Annotated[int, typer.Option(min=1)] = 16,
    learning_rate: Annotated[float, typer.Option(min=0)] = 5e-5,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 1,
    queue: Queue = False,
) -> None:
    """Fine-tune a language model, and keep it under NAME."""
    schedule = {"epochs": epochs, "steps": steps, "batch_size": batch_size}
    schedule |= {"learning_rate": learning_rate, "seed": seed}
    if finish(start_training(name, model, data, schedule, queue_name(queue)), "Training"):
        say(f"Trained '{name}', in {checkpoints.trained_folder(name)}")


def generate(
    name: str,
    model: Model,
    subjects: Annotated[Path, typer.Option(help="A file with one subject a line.")],
    predicates: Annotated[str, typer.Option(help="With commas. Default: the paper's 13.")] = "",
    beams: Annotated[int, typer.Option(min=2, max=100, help="Objects for each prompt.")] = 10,
    max_tokens: Annotated[int, typer.Option(min=1, help="An object's greatest length.")] = 12,
    queue: Queue = False,
) -> None:
    """Generate assertions for each subject and predicate, as the system NAME."""
    job = start_generation(
        name,
        model,
        read_list(subjects, "subject"),
        comma_list(predicates) or comet.PREDICATES,
        beams,
        max_tokens,
        queue_name(queue),
    )
    if finish(job, "Generating"):
        say(summary(System.named(name)))


def queue_name(queue: bool) -> str:
    return "gpu" if queue else ""


def finish(job: Job, title: str) -> bool:
    """Runs the job here and returns True, unless it is the workers'."""
    if job.queue:
        say(f"Queued as job {job.pk}, for a worker of the gpu queue. `evalsite jobs` shows it.")
        return False
    with progress_bar(title) as progress:
        jobs.run_here(job, progress)
    return True
