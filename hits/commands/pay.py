"""The `study` commands that decide on work and move money."""

from typing import Annotated

import typer
from typer import Argument, Option

from evalsite.errors import InputError
from evalsite.tables.writing import csv_chunks
from evalsite.terminal import confirm, note, say, write_file
from hits import bonuses, exclusion, ledger, money, reviewing, syncing, wages
from hits.channels import channel_of
from hits.commands import progress
from hits.models import Study, Submission

commands = typer.Typer()

Yes = Annotated[bool, Option("--yes", help="Ask no question before spending.")]
Number = Annotated[int, Argument(min=1, max=2**62, help="As `study status` lists it.")]
Reason = Annotated[str, Option(help="The rater will read it.")]


def paid(name: str) -> Study:
    study = Study.named(name)
    if not channel_of(study).pays:
        raise InputError(f"evalsite does not pay the raters of {name}. You do, outside it.")
    return study


def carry_out(study: Study) -> None:
    try:
        syncing.sync(study)
    finally:
        progress.show_money(study)


@commands.command()
def budget(name: str, amount: str) -> None:
    """Set the hard cap on spending, fees included."""
    study = Study.named(name)
    ledger.set_budget(study, money.typed(amount))
    say(f"The budget of {name} is {study.show(money.typed(amount))}.")


@commands.command("ledger")
def ledger_(name: str) -> None:
    """Write what each posting and bonus has cost to standard output, as CSV."""
    write_file(csv_chunks(ledger.COLUMNS, ledger.rows(paid(name))))


@commands.command()
def approve(
    name: str,
    numbers: Annotated[
        list[int] | None, Argument(metavar="SUBMISSION...", min=1, max=2**62)
    ] = None,
    everything: Annotated[bool, Option("--all", help="Every submission that waits.")] = False,
) -> None:
    """Pay for submissions that wait for a person, or that MTurk shows as rejected."""
    study = paid(name)
    if bool(numbers) == everything:
        raise InputError("Name the submissions, as `study status` lists them, or pass --all.")
    reviewing.approve(study, numbers or [one.pk for one in reviewing.waiting(study)])
    carry_out(study)


@commands.command()
def reject(
    name: str,
    submission: Number,
    reason: Reason,
    ground: Annotated[
        Submission.Ground | None,
        Option(help="Prolific allows only these."),
    ] = None,
) -> None:
    """Refuse to pay for a submission. If it holds ratings, its rater is excluded."""
    study = paid(name)
    reviewing.refuse(study, submission, Submission.Decision.REJECT, reason, ground or "")
    carry_out(study)


@commands.command()
def request_return(name: str, submission: Number, reason: Reason) -> None:
    """Ask a Prolific participant to withdraw a submission, which does not count against them."""
    study = paid(name)
    reviewing.refuse(study, submission, Submission.Decision.RETURN, reason)
    carry_out(study)


@commands.command()
def bonus(name: str, rater: str, amount: str, reason: Reason, yes: Yes = False) -> None:
    """Pay a rater a bonus. The same amount for the same reason is paid once."""
    study = paid(name)
    whom = exclusion.find_rater(study, rater)
    extra = bonuses.draft(whom, money.typed(amount), reviewing.checked_reason(reason))
    price = study.show(bonuses.price(study, [extra]))
    confirm(f"Pay {whom.pseudonym} {study.show(extra.amount)}, {price} with fees?", yes)
    if not bonuses.grant(study, extra):
        note("They have this bonus already. For a second one, give another reason.")
    carry_out(study)


@commands.command()
def top_up(name: str, yes: Yes = False) -> None:
    """Bring every rater up to the study's hourly pay, at the median pace."""
    study = paid(name)
    syncing.sync(study)
    if due := wages.owed(study):
        total = bonuses.price(study, due)
        confirm(f"Pay {len(due):,} bonuses, {study.show(total)} with fees?", yes)
        wages.top_up(study, total)
    else:
        note("Nobody is owed anything.")
    carry_out(study)


@commands.command()
def settle(
    name: str,
    bonus: Number,
    was_paid: Annotated[bool, Option("--paid/--unpaid", help="What the service's site shows.")],
) -> None:
    """Record what became of a bonus whose outcome is unknown. Sends nothing."""
    study = paid(name)
    bonuses.settle(study, bonus, was_paid)
    progress.show_money(study)
