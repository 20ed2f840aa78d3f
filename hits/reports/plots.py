"""A batch's figures. They are drawn without pyplot, whose state all threads would share."""

import io
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hits.reports import tables
from hits.reports.shapes import BatchResult, Report, SystemResult

Kind = Literal["svg", "png", "pdf"]

ACCENT = "#0f6b72"
COLOURS = [ACCENT, "#d55e00", "#56b4e9", "#cc79a7", "#e69f00", "#009e73", "#0072b2", "#555555"]
MARKERS = "osD^vP*X<"


def literal(text: str) -> str:
    """Between dollar signs matplotlib would read mathematics, and it hides a label after `_`."""
    return " " + (text if len(text) <= 50 else text[:49] + "…").replace("$", r"\$")


def with_errors(results: list[SystemResult]) -> tuple[Any, Any]:
    shares = np.array([(one.precision, *(one.ci or ())) for one in results]).reshape(-1, 3) * 100
    return shares[:, 0], np.abs(shares[:, 1:] - shares[:, :1]).T


def precision(axes: Axes, batch: BatchResult) -> None:
    rows = [r for r in tables.rows(tables.labelled_groups(batch, overall=False)) if r.result.ci]
    shares, errors = with_errors([row.result for row in rows])
    axes.errorbar(shares, range(len(rows)), xerr=errors, fmt="o", color=ACCENT, capsize=3)
    axes.set_yticks(range(len(rows)), [literal(": ".join(row.labels)) for row in rows])
    axes.set(xlim=(0, 100), ylim=(max(1, len(rows)) - 0.5, -0.5))
    axes.set_xlabel(literal(f"{batch.positive_label} (%), with 95% interval"))
    axes.grid(axis="x", alpha=0.3)


def by_rank(axes: Axes, batch: BatchResult) -> None:
    groups = batch.breakdowns["rank"]
    for index, system in enumerate(batch.systems):
        own = {
            at: r
            for at, g in enumerate(groups)
            for r in g.systems
            if r.name == system.name and r.ci
        }
        shares, errors = with_errors(list(own.values()))
        places = np.array(list(own)) + 0.4 * ((index + 0.5) / len(batch.systems) - 0.5)
        style = {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}
        axes.errorbar(places, shares, errors, label=literal(system.name), elinewidth=0.6, **style)  # type: ignore[arg-type]
    axes.set_xticks(range(len(groups)), [group.value for group in groups])
    axes.set(ylim=(0, 100), xlabel="Rank", ylabel=literal(f"{batch.positive_label} (%)"))
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def answers(axes: Axes, batch: BatchResult) -> None:
    often = np.array([list(one.answers.values()) for one in batch.systems])
    shares = 100 * often / often.sum(axis=1, keepdims=True).clip(1)
    colours = iter(colormaps["viridis"](np.linspace(0.1, 0.9, len(batch.majorities))))
    for column, value in enumerate(batch.answers):
        colour = next(colours) if value in batch.majorities else "#bbbbbb"
        left = shares[:, :column].sum(axis=1)
        axes.barh(
            range(len(shares)), shares[:, column], 0.6, left, color=colour, label=literal(value)
        )
    axes.set_yticks(range(len(shares)), [literal(one.name) for one in batch.systems])
    axes.set(xlim=(0, 100), ylim=(len(shares) - 0.5, -0.5), xlabel="Ratings (%)")
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5), title="Answer")


PLOTS: dict[str, Callable[[Axes, BatchResult], None]] = {
    "precision": precision,
    "rank": by_rank,
    "answers": answers,
}


def draw(report: Report, batch: BatchResult, name: str, kind: Kind) -> bytes:
    """The plot `rank` needs a report that is broken down by rank."""
    lines = len(batch.systems) * (max(1, len(batch.groups)) if name == "precision" else 1)
    figure = Figure(
        (6.4, 3.2 if name == "rank" else max(2, 1.1 + 0.32 * lines)), layout="constrained"
    )
    axes = figure.subplots()
    PLOTS[name](axes, batch)
    axes.set_title(literal(tables.title(batch)) + tables.caveats(report), loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file := io.BytesIO(), format=kind, dpi=200)
    return file.getvalue()


def files(report: Report, kind: Kind) -> dict[str, bytes]:
    return {
        f"batch-{number}-{name}.{kind}": draw(report, batch, name, kind)
        for number, batch in enumerate(report.batches, 1)
        for name in PLOTS
    }
