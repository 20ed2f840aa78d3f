"""Small tables of finished text, set for a terminal or as Markdown."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """How many columns, from the left, hold text. The others hold numbers and align right."""
    spans: Sequence[tuple[str, int]] = ()
    """Headings above the number columns, each with how many it covers. LaTeX only."""
    links: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """By row and column. Pages only."""

    def linked_rows(self) -> list[list[tuple[str, str]]]:
        return [
            [(cell, self.links.get((line, column), "")) for column, cell in enumerate(row)]
            for line, row in enumerate(self.rows)
        ]


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def page_count(rows: int, per_page: int) -> int:
    """An empty table has one."""
    return max(1, math.ceil(rows / per_page))


def width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def aligned(lines: Sequence[Sequence[str]], text_columns: int) -> list[list[str]]:
    lines = [[" ".join(cell.split()) for cell in line] for line in lines]
    widths = [max(map(width, column)) for column in zip(*lines, strict=True)]

    def pad(index: int, cell: str) -> str:
        space = " " * (widths[index] - width(cell))
        return cell + space if index < text_columns else space + cell

    return [[pad(index, cell) for index, cell in enumerate(line)] for line in lines]


def as_text(grid: Grid) -> str:
    header, *rows = aligned([grid.header, *grid.rows], grid.text_columns)
    rule = ["─" * width(cell) for cell in header]
    return "\n".join("  ".join(line).rstrip() for line in [header, rule, *rows])


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", " ".join(text.split()))


def as_markdown(grid: Grid) -> str:
    escaped = [[markdown_text(cell) for cell in line] for line in [grid.header, *grid.rows]]
    header, *rows = aligned(escaped, grid.text_columns)
    rule = [
        "-" * max(1, width(cell) - 1) + ("-" if index < grid.text_columns else ":")
        for index, cell in enumerate(header)
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, rule, *rows])
