"""The `study` commands about single raters."""

from typing import Annotated

import typer

from evalsite import home
from evalsite.tables.grids import as_text
from evalsite.tables.writing import csv_chunks
from evalsite.terminal import confirm, say, write_file
from hits import erasing, exclusion, syncing
from hits.channels.link import raters as link
from hits.models import Study

commands = typer.Typer()


@commands.command()
def invite(
    name: str,
    names: Annotated[list[str], typer.Argument(metavar="RATER...", help="Any names or numbers.")],
) -> None:
    """Print a personal link for each rater and batch, as CSV."""
    study = Study.named(name)
    rows = [
        (rater.outside_id, batch.name, home.address() + link.personal_path(batch, rater))
        for rater in link.invite(study, names)
        for batch in study.batches.all()
    ]
    write_file(csv_chunks(["rater", "batch", "link"], rows))


@commands.command()
def raters(
    name: str,
    real_ids: Annotated[bool, typer.Option("--real-ids", help="Show outside ids too.")] = False,
) -> None:
    """Show each rater's agreement, checks, abstentions, seconds an item and straight-lining."""
    from hits import quality  # deferred: polars

    study = Study.named(name)
    say(as_text(quality.grid(quality.conduct(study), real_ids)))


@commands.command()
def exclude(
    name: str,
    rater: Annotated[str, typer.Argument(help="A pseudonym or an outside id.")],
    reason: Annotated[str, typer.Option(help="Kept with the study.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Take the rater back.")] = False,
) -> None:
    """Leave a rater out of the numbers, and have their items rated again. They are still paid."""
    study = Study.named(name)
    found = exclusion.find_rater(study, rater)
    if undo:
        exclusion.reinstate(found)
    else:
        exclusion.exclude(found, reason)
    say(f"{'Took back' if undo else 'Excluded'} {found.pseudonym}")
    syncing.sync(study)


@commands.command()
def erase(name: str, rater: str, yes: Annotated[bool, typer.Option("--yes")] = False) -> None:
    """Delete a rater's answers, times and ids for good."""
    found = exclusion.find_rater(Study.named(name), rater)
    confirm(f"Erase the data of {found.pseudonym}? It cannot be undone.", yes)
    erasing.erase(found)
    say(f"Erased the data of {found.pseudonym}")
