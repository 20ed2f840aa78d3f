from typing import Annotated, Literal

import typer

from evalsite.terminal import note, progress_bar, say, write_file
from hits import simulation
from hits.exporting import export_csv
from hits.models import Study


def simulate(
    name: str, raters: Annotated[int, typer.Option(min=1, max=1000, help="The crowd's size.")] = 12
) -> None:
    """Let simulated raters finish the study NAME. People cannot rate it afterwards."""

    with progress_bar("Simulating") as progress:
        simulation.simulate(Study.named(name), raters, progress)
    say(f"Simulated raters finished {name}.")


def report(
    name: str,
    format: Annotated[
        Literal["table", "json", "csv", "md", "latex"], typer.Option(case_sensitive=False)
    ] = "table",
) -> None:
    """Print the tables of the study NAME."""
    # Deferred, so that `export` starts without numpy.
    from hits.reports.formats import FORMATS
    from hits.reports.results import study_report

    text = FORMATS[format].write(study_report(Study.named(name)))
    if format == "table":
        say(text.rstrip())
    else:
        write_file([text])


def export(
    name: str,
    real_ids: Annotated[
        bool,
        typer.Option("--real-ids", help="Name raters by their outside id, where there is one."),
    ] = False,
) -> None:
    """Write every counted rating of the study NAME to standard output, as CSV."""
    study = Study.named(name)
    write_file(export_csv(study, real_ids))
    if study.simulated:
        note("These ratings are simulated.")
