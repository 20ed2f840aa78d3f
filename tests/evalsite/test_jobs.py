from datetime import timedelta

import pytest
from django.utils import timezone

from evalsite import jobs
from evalsite.errors import InputError
from evalsite.models import Job
from evalsite.progress import silent


def count_up(run, to):
    run.advance(run.job.done + to, to)


def refuse(run):
    raise InputError("No such model.")


def lapse():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_repeated_message_runs_the_job_once(db):
    job = jobs.create("count", f"{__name__}:count_up", {"to": 3}, "gpu")
    jobs.run(job.pk)
    jobs.run(job.pk)
    assert Job.objects.values_list("state", "done").get() == ("done", 3)


def test_a_failure_reaches_the_user(db):
    with pytest.raises(InputError, match="No such model"):
        jobs.run_here(jobs.create("refuse", f"{__name__}:refuse", {}), silent)


def test_an_attempt_that_lost_its_lease_can_write_no_more(db):
    jobs.create("count", "unused", {}, "gpu")
    Job.objects.update(state="running")
    slow = jobs.Run(Job.objects.get(), silent)
    lapse()
    jobs.recover()
    assert Job.objects.get().state == "queued"
    with pytest.raises(jobs.SupersededError):
        slow.advance(1, 2)


def test_a_job_that_keeps_killing_its_worker_is_given_up(db):
    jobs.create("count", "unused", {}, "gpu")
    states = []
    for _ in range(jobs.MAX_LAPSES + 1):
        Job.objects.update(state="running")
        lapse()
        jobs.recover()
        states.append(Job.objects.get().state)
    assert states == ["queued"] * jobs.MAX_LAPSES + ["failed"]


def test_a_killed_command_does_not_come_back_on_a_worker(db):
    jobs.create("count", "unused", {})
    lapse()
    jobs.recover()
    assert Job.objects.get().state == "failed"
