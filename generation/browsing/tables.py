"""The browser's results as finished text, for the terminal and the site alike."""

from collections.abc import Sequence

from evalsite.tables.grids import Grid, counted, page_count
from generation.browsing import faults, index, lookup
from generation.models import Score, System

EXAMPLES = 3


def score(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"


def page_grid(result: lookup.Result, page: int) -> Grid:
    def text(value: object) -> str:
        if value is None or isinstance(value, float):
            return score(value)
        return f"{value:,}" if isinstance(value, int) else str(value)

    rows = [list(map(text, row)) for row in result.page(page)]
    return Grid([name.capitalize() for name in result.header], rows, len(result.header) - 1)


def pages(result: lookup.Result) -> int:
    return page_count(result.frame.height, lookup.PAGE_ROWS)


def extent(result: lookup.Result, page: int) -> str:
    size = result.frame.height
    return f"{counted(size, 'result')}. Page {page:,} of {pages(result):,}."


def paraphrases(system: System) -> Score | None:
    return system.scores.filter(metric="paraphrases").first()


def faults_grid(systems: Sequence[System]) -> Grid:
    rows = []
    for system in systems:
        *counts, size = index.of(system).faults.row(0)
        found = paraphrases(system)
        shares = [f"{count:,} ({count / max(1, size):.1%})" for count in counts]
        rows.append(
            [system.name, f"{size:,}", *shares, f"{found.value:.1f}%" if found else "not scored"]
        )
    return Grid(["System", "Assertions", *faults.KINDS.values(), "Paraphrases"], rows)


def fault_examples(system: System) -> dict[str, list[str]]:
    found = {
        title: [", ".join(row[2:5]) for row in lookup.ranked(system, fault=kind).page(1, EXAMPLES)]
        for kind, title in faults.KINDS.items()
    }
    if scored := paraphrases(system):
        examples = scored.details["examples"][:EXAMPLES]
        found["Paraphrases"] = [f"{', '.join(one[:3])} / {one[3]}" for one in examples]
    return {title: examples for title, examples in found.items() if examples}
