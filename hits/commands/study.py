from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from evalsite import home
from evalsite.tables.grids import Grid, as_text
from evalsite.tables.writing import csv_chunks
from evalsite.terminal import note, say, write_file
from hits import dealing, lifecycle, planning
from hits.channels.link import raters
from hits.creation import create_study
from hits.drafting import draft_from_file
from hits.models import Study
from hits.status import batch_status, reported_items

study = typer.Typer(help="Create, launch, follow and close studies.", no_args_is_help=True)


@study.command()
def plan(file: Path) -> None:
    """Print a study file's plan and cost. Stores nothing."""
    draft = draft_from_file(file)
    batches = [drafted.batch for drafted in draft.batches]
    say(planning.plan_text(draft.study, batches))
    planning.check_budget(draft.study, batches)


@study.command()
def create(file: Path) -> None:
    """Sample, word and store a study, and print its plan. Publishes nothing."""
    created = create_study(draft_from_file(file))
    say(planning.plan_text(created, list(created.batches.all())))
    note(f"\nNothing is published yet. Next: evalsite study launch {quote(created.name)}")


@study.command()
def launch(
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Ask no question before spending.")] = False,
) -> None:
    """Publish a study, and print each batch's link."""
    launched = Study.named(name)
    lifecycle.launch(launched)
    for batch in launched.batches.all():
        say(f"{batch.name}: {raters.open_link(batch)}")
    if launched.spec.crowd.invite_only:
        note(f"Only invited raters get in. Next: evalsite study invite {quote(name)} RATER...")
    note("The links work while `evalsite serve` runs.")


@study.command()
def invite(
    name: str,
    names: Annotated[list[str], typer.Argument(metavar="RATER...", help="Any names or numbers.")],
) -> None:
    """Print a personal link for each rater and batch, as CSV."""
    inviting = Study.named(name)
    rows = [
        (rater.outside_id, batch.name, home.address() + raters.personal_path(batch, rater))
        for rater in raters.invite(inviting, names)
        for batch in inviting.batches.all()
    ]
    write_file(csv_chunks(["rater", "batch", "link"], rows))


@study.command()
def status(name: Annotated[str | None, typer.Argument()] = None) -> None:
    """Show a study's progress and reported items, or list the studies."""
    if name is None:
        rows = [[row.name, state(row)] for row in Study.ready().order_by("created_at")]
        say(as_text(Grid(["Study", "State"], rows, text_columns=2)))
        return
    shown = Study.named(name)
    rows = [
        [
            found.batch.name,
            f"{found.complete:,} of {found.items:,}",
            f"{found.ratings:,} of {found.wanted:,}",
            f"{found.raters:,}",
            f"{found.open_pages:,}",
            "–" if found.median_seconds is None else f"{found.median_seconds:,.0f} s",
        ]
        for found in map(batch_status, shown.batches.all())
    ]
    say(f"{shown.name} is {state(shown)}")
    say(as_text(Grid(["Batch", "Items", "Ratings", "Raters", "Open pages", "Median page"], rows)))
    if reported := reported_items(shown):
        say(f"\nReported as offensive (`evalsite study withdraw {quote(name)} ITEM` removes one):")
    for entry in reported:
        mark = ", withdrawn" if entry.item.withdrawn else ""
        say(f"  item {entry.item.number} (by {entry.reports}{mark}): {entry.item.text}")


def state(shown: Study) -> str:
    return shown.state + (" (simulated)" if shown.simulated else "")


@study.command()
def sync(name: str) -> None:
    """Return abandoned pages to the pool, and show progress."""
    Study.named(name)
    dealing.release_abandoned()
    status(name)


@study.command()
def pause(name: str) -> None:
    """Stop dealing pages. Open ones can still be sent."""
    lifecycle.pause(Study.named(name))
    say(f"{name} is paused")


@study.command()
def resume(name: str) -> None:
    """Deal pages again."""
    lifecycle.resume(Study.named(name))
    say(f"{name} is live")


@study.command()
def close(name: str) -> None:
    """Stop dealing for good. Open pages can still be sent."""
    lifecycle.close(Study.named(name))
    say(f"{name} is closed")


@study.command()
def withdraw(
    name: str,
    item: Annotated[int, typer.Argument(min=1, max=2**31 - 1)],
    undo: Annotated[bool, typer.Option("--undo", help="Put the item back.")] = False,
) -> None:
    """Show an item to nobody else, and leave it out of the numbers."""
    changed = lifecycle.withdraw(Study.named(name), item, not undo)
    say(f"{'Put back' if undo else 'Withdrew'} item {item}: {changed.text}")


@study.command()
def delete(name: str) -> None:
    """Delete a draft or a rehearsal. A study with people's ratings is kept."""
    lifecycle.delete(Study.named(name))
    say(f"Deleted {name}")
