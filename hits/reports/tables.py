"""Lays a report out as grids of finished text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evalsite.tables.grids import Grid
from hits.reports.shapes import BatchResult, Report, SystemResult

BLANK = "–"


@dataclass(frozen=True)
class BatchSection:
    title: str
    grid: Grid
    notes: list[str]


def percent(share: float | None) -> str:
    return BLANK if share is None else f"{100 * share:.1f}"


def interval(result: SystemResult) -> str:
    return "–".join(map(percent, result.ci)) if result.ci else BLANK


def caveats(report: Report) -> str:
    """What must stay with a table wherever it is pasted."""
    marks = ["simulated"] * report.simulated + ["unfinished"] * (not report.finished)
    return f" ({', '.join(marks)})" if marks else ""


def title(batch: BatchResult) -> str:
    return batch.name[0].upper() + batch.name[1:] + (f"@{batch.top}" if batch.top else "")


def labelled_results(batch: BatchResult, overall: bool) -> list[tuple[list[str], SystemResult]]:
    """Each row's text cells, with its numbers."""
    if not batch.by:
        return [([result.name], result) for result in batch.systems]
    groups = [(group.value or "(none)", group.systems) for group in batch.groups]
    groups += [("(all)", batch.systems)] if overall and len(groups) > 1 else []
    return [([label, result.name], result) for label, results in groups for result in results]


def label_header(batch: BatchResult) -> list[str]:
    return [batch.by.capitalize(), "System"] if batch.by else ["System"]


def section(report: Report, batch: BatchResult) -> BatchSection:
    columns: list[tuple[str, Callable[[SystemResult], str]]] = [
        ("Precision", lambda result: percent(result.precision)),
        ("95% CI", interval),
        ("Items", lambda result: f"{result.items:,}"),
        (batch.positive_label, lambda result: f"{result.positive:,}"),
        (batch.negative_label, lambda result: f"{result.negative:,}"),
        ("Undecided", lambda result: f"{result.undecided:,} ({percent(result.undecided_share)}%)"),
        ("Of decided", lambda result: percent(result.precision_decided)),
        ("Failed", lambda result: f"{result.failed:,}"),
    ]
    if batch.incomplete:
        columns.append(("Incomplete", lambda result: f"{result.incomplete:,}"))
    if any(result.withdrawn for result in batch.systems):
        columns.append(("Withdrawn", lambda result: f"{result.withdrawn:,}"))
    columns.append(("Pool", lambda result: f"{result.pool:,}"))
    labels = label_header(batch)
    rows = [
        [*cells, *(show(result) for _, show in columns)]
        for cells, result in labelled_results(batch, overall=True)
    ]
    grid = Grid([*labels, *(heading for heading, _ in columns)], rows, len(labels))
    notes = [size_note(batch), agreement_note(batch), *batch.notes]
    return BatchSection(title(batch) + caveats(report), grid, notes)


def size_note(batch: BatchResult) -> str:
    return f"{batch.items:,} items, {batch.ratings:,} ratings, {batch.raters:,} raters."


def agreement_note(batch: BatchResult) -> str:
    if reason := batch.alpha["nominal"].reason:
        return f"Krippendorff's alpha is undefined: {reason}."
    values = ", ".join(
        f"{level} undefined ({alpha.reason})"
        if alpha.value is None
        else f"{level} {alpha.value:.3f}"
        for level, alpha in batch.alpha.items()
    )
    shares = ", ".join(f"{level} {percent(share)}%" for level, share in batch.agreement.items())
    return f"Krippendorff's alpha: {values}. Agreement: {shares}."


def paper_tables(report: Report) -> list[tuple[Grid, str]]:
    """Batches side by side, as papers set them, each table with its caption."""
    alike: dict[str | None, list[BatchResult]] = {}
    for batch in report.batches:
        alike.setdefault(batch.by, []).append(batch)
    return [(paper_grid(batches), caption(report, batches)) for batches in alike.values()]


def paper_grid(batches: Sequence[BatchResult]) -> Grid:
    header = label_header(batches[0])
    text_columns, spans = len(header), []
    results = [
        {tuple(cells): result for cells, result in labelled_results(batch, overall=False)}
        for batch in batches
    ]
    rows = {labels: list(labels) for found in results for labels in found}
    for batch, found in zip(batches, results, strict=True):
        # With two options and nothing undecided, the negative share would only repeat the other.
        both_sides = "ordinal" in batch.alpha or any(result.undecided for result in batch.systems)
        headings = [batch.positive_label, *[batch.negative_label] * both_sides, "95% CI"]
        header += headings
        spans.append((title(batch), len(headings)))
        for labels, row in rows.items():
            if (result := found.get(labels)) and result.items:
                negative = [percent(result.negative / result.items)] * both_sides
                row += [percent(result.precision), *negative, interval(result)]
            else:
                row += [BLANK] * len(headings)
    return Grid(header, list(rows.values()), text_columns, spans)


def caption(report: Report, batches: Sequence[BatchResult]) -> str:
    kind = "Simulated" if report.simulated else "Human"
    sentences = [
        f"{kind} evaluation{caveats(report)}: percent of sampled candidates by the majority of "
        f"{report.raters_per_item} raters, with the Wilson interval of the positive share."
    ]
    for batch in batches:
        level = "ordinal" if "ordinal" in batch.alpha else "nominal"
        value = batch.alpha[level].value
        alpha = "undefined" if value is None else f"{value:.2f}"
        sentences.append(f"{title(batch)}: {size_note(batch)[:-1]}, {level} alpha {alpha}.")
    return " ".join(sentences)
