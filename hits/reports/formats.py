"""A report in each format that `report --format` offers."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass

from evalsite.tables import grids
from evalsite.tables.writing import csv_text
from hits.reports import tables
from hits.reports.shapes import Report

ALPHA_LEVELS = ("nominal", "ordinal", "interval", "binary")


def as_table(report: Report) -> str:
    sections = [tables.section(report, batch) for batch in report.batches]
    blocks = ["\n".join([part.title, grids.as_text(part.grid), *part.notes]) for part in sections]
    return "\n\n".join([f"Study {report.study}", *blocks, "\n".join(report.notes)]) + "\n"


def as_markdown(report: Report) -> str:
    blocks = [f"# {grids.markdown_text(report.study)}"]
    blocks.append(grids.markdown_text(" ".join(report.notes)))
    for batch in report.batches:
        part = tables.section(report, batch)
        blocks += [f"## {grids.markdown_text(part.title)}", grids.as_markdown(part.grid)]
        blocks.append(grids.markdown_text(" ".join(part.notes)))
    return "\n\n".join(blocks) + "\n"


def as_latex(report: Report) -> str:
    blocks = [grids.as_latex(grid, caption) for grid, caption in tables.paper_tables(report)]
    return "% Needs \\usepackage{booktabs}.\n" + "\n\n".join(blocks) + "\n"


def as_json(report: Report) -> str:
    return json.dumps(asdict(report), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def as_csv(report: Report) -> str:
    """One row for each batch, group and system."""
    rows = []
    for batch in report.batches:
        alphas = {level: batch.alpha[level].value for level in batch.alpha}
        for cells, result in tables.labelled_results(batch, overall=True):
            numbers = asdict(result)
            low, high = numbers.pop("ci") or (None, None)
            row: dict[str, object] = {"batch": batch.name, "group": cells[0] if batch.by else ""}
            row |= {"system": numbers.pop("name"), **numbers, "ci_low": low, "ci_high": high}
            rows.append(
                row
                | {f"alpha_{level}": alphas.get(level) for level in ALPHA_LEVELS}
                | {"caveats": tables.caveats(report).strip(" ()")}
            )
    return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])


@dataclass(frozen=True)
class Format:
    write: Callable[[Report], str]
    title: str
    extension: str


FORMATS = {
    "table": Format(as_table, "Text", "txt"),
    "json": Format(as_json, "JSON", "json"),
    "csv": Format(as_csv, "CSV", "csv"),
    "md": Format(as_markdown, "Markdown", "md"),
    "latex": Format(as_latex, "LaTeX", "tex"),
}
