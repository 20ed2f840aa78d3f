"""Pay beyond the reward. A bonus is stored here, and the next sync sends it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from django.db.models import QuerySet

from evalsite.errors import InputError
from hits import ledger, log, money, syncing
from hits.channels.base import Channel
from hits.models import Batch, Bonus, Rater, Rating, Study, Submission

State = Submission.State
TOP_UP = "The work took longer than we planned."


def of_study(study: Study) -> QuerySet[Bonus]:
    found = Bonus.objects.filter(line__study=study).exclude(state=Bonus.State.CANCELLED)
    return found.select_related("submission__rater", "submission__posting", "line").order_by("pk")


def add(channel: Channel, bonus: Bonus) -> None:
    ledger.add_bonus(channel.study, bonus, channel.bonus_fee(bonus))


def draft(rater: Rater, amount: int, reason: str) -> Bonus:
    decided = rater.submissions.exclude(state__in=Submission.UNDECIDED).order_by("pk")
    if rater.study.endpoint == Study.BY_FILES or not (submission := decided.last()):
        raise InputError(f"{rater.pseudonym} has no decided submission that a bonus could go with.")
    if not amount:
        raise InputError("A bonus must be at least 0.01.")
    return Bonus(submission=submission, kind=Bonus.Kind.EXTRA, amount=amount, reason=reason)


def grant(study: Study, bonus: Bonus) -> bool:
    """False if the rater has had this amount for this reason: a repeated command pays once."""
    channel = syncing.connected(study)
    with study.locked():
        alike = of_study(study).filter(amount=bonus.amount, reason__in=[bonus.reason, ""])
        if alike.filter(submission__rater=bonus.submission.rater).exists():
            return False
        add(channel, bonus)
    return True


def pay_for_work(channel: Channel, session: Submission) -> None:
    """The reward's share for what was sent in a session that can no longer be approved."""
    if of_study(channel.study).filter(submission=session, kind=Bonus.Kind.WORK).exists():
        return
    posting = session.posting
    asked = posting.batch.session_items
    sent = (
        asked if session.finished else Rating.objects.filter(assignment__submission=session).count()
    )
    amount = min(posting.reward, -(-posting.reward * sent // asked))
    add(
        channel, Bonus(submission=session, kind=Bonus.Kind.WORK, amount=amount, reason="Your work.")
    )


def settle(study: Study, number: int, paid: bool) -> None:
    """A person's word on a bonus whose outcome the service did not show. It sends nothing."""
    with syncing.alone(study):
        bonus = of_study(study).filter(pk=number).exclude(state=Bonus.State.PAID).first()
        if not bonus:
            raise InputError(f"{study.name} has no unsettled bonus {number}. See `study status`.")
        ledger.end_bonus(study, bonus, paid)
        log.record(study, f"Settled bonus {number} as {'paid' if paid else 'unpaid'}.")


@dataclass(frozen=True)
class Timed:
    """An approved submission, with the median time of those that were offered the same reward."""

    submission: Submission
    seconds: float


def timed(batch: Batch) -> list[Timed]:
    worked = Submission.objects.filter(
        posting__batch=batch, state=State.APPROVED, finished=True, seconds__isnull=False
    ).filter(pk__in=batch.assignments.filter(state="submitted").values("submission"))
    alike = defaultdict(list)
    for submission in worked.select_related("posting", "rater").order_by("pk"):
        alike[submission.posting.reward].append(submission)
    medians = {reward: median(s.seconds or 0 for s in group) for reward, group in alike.items()}
    return [Timed(one, medians[reward]) for reward, group in alike.items() for one in group]


def top_ups(batch: Batch) -> QuerySet[Bonus]:
    return of_study(batch.study).filter(submission__posting__batch=batch, kind=Bonus.Kind.TOP_UP)


def hourly_paid(batch: Batch) -> int | None:
    """What raters got for an hour at the median pace, top-ups included."""
    work = timed(batch)
    if not (seconds := sum(one.seconds for one in work)):
        return None
    pay = sum(one.submission.posting.reward for one in work)
    pay += sum(bonus.amount for bonus in top_ups(batch).filter(state=Bonus.State.PAID))
    return int(pay * 3600 / seconds)


def owed(study: Study) -> list[Bonus]:
    """The top-ups that bring each rater to the study's hourly pay, at the median pace."""
    hourly, due = money.cents(study.spec.crowd.hourly), []
    reason = f"{TOP_UP} This brings it to {study.show(hourly)} an hour."
    for batch in study.batches.all():
        amounts: Counter[int] = Counter()
        latest = {}
        for one in timed(batch):
            latest[rater := one.submission.rater_id] = one.submission
            amounts[rater] += max(
                0, money.wage(one.seconds, hourly) - one.submission.posting.reward
            )
        for earlier in top_ups(batch):
            amounts[earlier.submission.rater_id] -= earlier.amount
        due += [
            Bonus(submission=latest[rater], kind=Bonus.Kind.TOP_UP, amount=amount, reason=reason)
            for rater, amount in (+amounts).items()
        ]
    return due


def price(study: Study, bonuses: Sequence[Bonus]) -> int:
    channel = syncing.connected(study)
    return sum(bonus.amount + channel.bonus_fee(bonus) for bonus in bonuses)


def top_up(study: Study, agreed: int) -> int:
    """Everyone or nobody, for no more than the sum that was confirmed. Counts the bonuses."""
    channel = syncing.connected(study)
    with study.locked():
        due = owed(study)
        if (total := price(study, due)) > agreed:
            raise InputError(f"More work came in, so it now costs {study.show(total)}. Try again.")
        ledger.require(study, total)
        for bonus in due:
            add(channel, bonus)
    return len(due)
