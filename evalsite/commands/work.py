import os
from typing import Annotated, Literal

import typer

from evalsite import processes
from evalsite.models import Job
from evalsite.tables.grids import Grid, as_text
from evalsite.terminal import note, say

LISTED_JOBS = 20


def worker(
    queue: Annotated[
        Literal["default", "gpu"], typer.Option(help="`gpu` trains and generates.")
    ] = "default",
) -> None:
    """Run a Celery worker for one queue."""
    note(f"Working on the {queue} queue (Ctrl-C stops it)")
    become(processes.worker(queue))


def scheduler() -> None:
    """Run the scheduler. An installation needs exactly one."""
    become(processes.scheduler())


def become(program: processes.Program) -> None:
    os.execv(program.command[0], list(program.command))


def jobs() -> None:
    """List the latest training and generation jobs."""
    rows = [
        [str(job.pk), job.title, job.state, f"{job.done:,} of {job.total:,}", job.error]
        for job in Job.objects.order_by("-pk")[:LISTED_JOBS]
    ]
    if rows:
        say(as_text(Grid(["Job", "What", "State", "Progress", "Error"], rows, text_columns=5)))
    else:
        note("There are no jobs yet. `evalsite train` and `evalsite generate` start them.")
