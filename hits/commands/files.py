"""The `study` commands for sites that take a template and a CSV file."""

from pathlib import Path

import typer

from evalsite.terminal import note, save, say
from hits.commands import progress
from hits.models import Study

commands = typer.Typer()


@commands.command("csv")
def write_files(name: str, folder: Path) -> None:
    """Write each batch as a template and an input CSV, for Turkle and other MTurk-style sites."""
    from hits.channels.mturk import files  # deferred, like every channel

    study = Study.named(name)
    for upload in (uploads := files.uploads(study)):
        stem = folder / f"batch-{upload.batch.index + 1}"
        save(stem.with_suffix(".html"), upload.template)
        save(stem.with_suffix(".csv"), upload.input)
        say(
            f"{upload.batch.name}: {stem}.html and {stem}.csv, {upload.pages:,} pages. "
            f"Assignments for each: {upload.places}. Reward: {study.show(upload.reward)}."
        )
    note("Read the results with `evalsite study collect`." if uploads else "No rating is lacking.")


@commands.command()
def collect(name: str, results: Path) -> None:
    """Store the ratings in such a site's results file. Reading it again changes nothing."""
    from hits.channels.mturk import files

    study = Study.named(name)
    outcomes = files.collect(study, results)
    note(f"Rows: {', '.join(f'{count:,} {what}' for what, count in outcomes.items()) or 'none'}.")
    progress.show(study)
