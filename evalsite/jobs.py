"""Jobs that outlive their worker: claimed under a lease, and queued again when it lapses."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pkgutil import resolve_name
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from evalsite.errors import InputError
from evalsite.models import Job
from evalsite.progress import Progress, silent

LEASE = timedelta(seconds=60)
MAX_LAPSES = 3

logger = logging.getLogger(__name__)


class SupersededError(Exception):
    """This attempt lost its lease, so the job is no longer its to write."""


@dataclass(frozen=True)
class Run:
    """One attempt at a job. `job.done` is where the previous attempt got to."""

    job: Job
    progress: Progress

    def row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def advance(self, done: int, total: int) -> None:
        """Records progress. In a transaction, it makes the writes beside it happen exactly once."""
        lapses = 0 if done > self.job.done else F("lapses")
        if not self.row().update(done=done, total=total, lapses=lapses):
            raise SupersededError
        self.progress(done, total)


def create(title: str, function: str, arguments: dict[str, Any], queue: str = "") -> Job:
    """Stores a job. With a queue a worker takes it; without one the caller must `run_here`."""
    job = Job.objects.create(
        title=title, function=function, arguments=arguments, queue=queue, lease_until=lease_end()
    )
    if queue:
        transaction.on_commit(lambda: nudge(job))
    return job


def lease_end() -> datetime:
    return timezone.now() + LEASE


def nudge(job: Job) -> None:
    # Deferred: Celery is slow to import, and most commands never queue anything.
    from kombu.exceptions import OperationalError

    from evalsite.celery import app

    try:
        app.send_task(
            "evalsite.tasks.run_job", [job.pk], queue=job.queue, expires=LEASE.total_seconds()
        )
    except OperationalError:
        logger.warning("The queue does not answer. Job %s starts when it is back.", job.pk)


def run(job_id: int, progress: Progress = silent) -> None:
    """Runs the job, unless someone else has claimed it. The outcome is written to its row."""
    with transaction.atomic():
        claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING, attempt=F("attempt") + 1, lease_until=lease_end()
        )
        if not claimed:
            return
        attempt = Run(Job.objects.get(pk=job_id), progress)
    try:
        with renewing_lease(attempt):
            resolve_name(attempt.job.function)(attempt, **attempt.job.arguments)
    except SupersededError:
        pass
    except InputError as error:
        attempt.row().update(state=Job.State.FAILED, error=str(error))
    except DatabaseError:
        raise  # no fault of the job's: its lease lapses, and it is tried again
    except Exception as error:
        attempt.row().update(state=Job.State.FAILED, error=f"{type(error).__name__}: {error}")
        raise
    else:
        attempt.row().update(state=Job.State.DONE)


def run_here(job: Job, progress: Progress) -> None:
    try:
        run(job.pk, progress)
    except KeyboardInterrupt:
        Job.objects.filter(pk=job.pk).update(state=Job.State.FAILED, error="It was interrupted.")
        raise
    follow(job, progress)


def follow(job: Job, progress: Progress) -> None:
    """Waits for the job to end, and raises its error if it failed."""
    while True:
        job.refresh_from_db()
        progress(job.done, job.total)
        if job.state == Job.State.FAILED:
            raise InputError(job.error)
        if job.state == Job.State.DONE:
            return
        time.sleep(0.25)


@contextmanager
def renewing_lease(attempt: Run) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            with suppress(DatabaseError):  # the next beat tries again
                attempt.row().update(lease_until=lease_end())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def recover() -> None:
    """Queues again each job whose worker died or whose message was lost."""
    lapsed = Job.objects.filter(
        state__in=[Job.State.QUEUED, Job.State.RUNNING], lease_until__lt=timezone.now()
    )
    lapsed.filter(queue="").update(state=Job.State.FAILED, error="Its command was stopped.")
    running = lapsed.filter(state=Job.State.RUNNING)
    running.filter(lapses__gte=MAX_LAPSES).update(
        state=Job.State.FAILED,
        error="Its worker died again and again at one point. Check that it has enough memory.",
    )
    running.update(state=Job.State.QUEUED, lapses=F("lapses") + 1)
    for job in lapsed.filter(state=Job.State.QUEUED):
        lapsed.filter(pk=job.pk).update(lease_until=lease_end())
        nudge(job)
