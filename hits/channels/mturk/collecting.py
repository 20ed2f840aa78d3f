"""Takes in a worker's answers. They come from a browser, so nothing in them is trusted."""

from collections.abc import Mapping
from dataclasses import dataclass

from hits import dealing, pages, recording, reviewing
from hits.models import Assignment, Posting, Rater, Study, Submission

SIMULATED_PREFIX = "ASIM"
MAX_KEPT = 100_000


@dataclass(frozen=True)
class Work:
    assignment: str
    worker: str
    state: str
    seconds: float | None
    fields: Mapping[str, str]
    raw: str


def take(posting: Posting, work: Work) -> Submission | None:
    """The submission, if it is new. A known one has its state updated. Needs the study's lock."""
    batch = posting.batch
    rater = worker(batch.study, work.worker)
    submission, is_new = posting.submissions.get_or_create(
        remote_id=work.assignment,
        rater=rater,
        defaults={"state": Submission.State.SUBMITTED, "seconds": work.seconds},
    )
    if is_new and work.state != Submission.State.REJECTED:
        answers = pages.read_answers(batch.question, posting.items, work.fields)
        answers = {item: answer for item, answer in answers.items() if item > 0}  # see reconciling
        fault = ""
        if missing := pages.unanswered(posting.items, answers):
            fault = f"{missing} of its {len(posting.items)} answers are missing or invalid."
            submission.unread = work.raw[:MAX_KEPT].encode(errors="replace").decode()
            submission.unread = submission.unread.replace("\0", "")
        else:
            record(posting, submission, answers)
        reviewing.by_default(submission, fault)
    if is_new or submission.state != work.state:
        reviewing.note_state(submission, work.state)
    return submission if is_new else None


def worker(study: Study, worker_id: str) -> Rater:
    is_simulated = worker_id.startswith(SIMULATED_PREFIX)
    origin = Rater.Origin.SIMULATED if is_simulated else Rater.Origin.MARKETPLACE
    rater, is_new = study.raters.get_or_create(outside_id=worker_id, defaults={"origin": origin})
    if is_new and is_simulated:
        study.simulated = True
        study.save(update_fields=["simulated"])
    return rater


def record(posting: Posting, submission: Submission, answers: Mapping[int, str]) -> None:
    batch = posting.batch
    last = dealing.last_page(batch, submission.rater)
    page = dealing.add_page(batch, last, posting.items, submission, Assignment.State.LAPSED)
    recording.record_page(batch, page, answers)
    Assignment.objects.filter(pk=page.id).update(seconds=submission.seconds)
    submission.finished = True
