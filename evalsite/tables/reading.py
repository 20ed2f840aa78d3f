"""Finds the table in a user's file. Every cell stays text: `null`, `NA` and `007` are words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path
from statistics import median_low

from evalsite.errors import InputError
from evalsite.tables.layouts import Layout, Row, layouts
from evalsite.tables.writing import unguard

GLIMPSED_ROWS = 50
MAX_TITLES = 5

RowTest = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    """Column names in lower case. A column without a name has an empty one."""
    layout: Layout
    first_line: int

    def rows(self, needed: Sequence[str] = ()) -> Iterator[Row]:
        """Each row that has content, trimmed, and as wide as the header.

        A row may stop early, but not before the `needed` columns.
        """
        width = len(self.header)
        least = max((self.header.index(name) + 1 for name in needed), default=0)
        for number, raw in self.layout.rows():
            cells = [unguard(cell) if cell[:1] == "'" else cell for cell in map(str.strip, raw)]
            if number < self.first_line or not any(cells) or self.repeats_header(cells):
                continue
            if len(cells) != width:
                if len(cells) < least or any(cells[width:]):
                    raise self.misfit(number, cells)
                cells = (cells + [""] * width)[:width]
            yield number, cells

    def repeats_header(self, cells: list[str]) -> bool:
        """Files that were joined end to end have their header more than once."""
        starts_alike = len(self.header) > 1 and cells[0].casefold() == self.header[0]
        return starts_alike and column_names(cells) == self.header

    def misfit(self, number: int, cells: list[str]) -> InputError:
        fix = "Put quotes around a cell that holds the separator."
        if len(cells) < len(self.header):
            fix = "Complete the row or remove it."
        return self.error(
            number,
            f"the row has {len(cells)} cells for the {len(self.header)} columns "
            f"{', '.join(self.header)}. {fix}",
        )

    def error(self, number: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {number}: {problem}")


def column_names(cells: Sequence[str]) -> list[str]:
    names = [cell.strip().casefold() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


class TableFile:
    """A CSV, TSV, JSON Lines or XLSX file, gzipped or not, whose table is still to be found."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def glimpses(self) -> list[tuple[Layout, list[Row]]]:
        """The first rows that have content, under each layout that the file might have."""

        def start(layout: Layout) -> list[Row]:
            trimmed = ((line, list(map(str.strip, cells))) for line, cells in layout.glimpse())
            return list(islice((row for row in trimmed if any(row[1])), GLIMPSED_ROWS))

        return [(layout, start(layout)) for layout in layouts(self.path)]

    def with_header(self, is_header: RowTest) -> Table | None:
        """The table under the first row that passes as its header. Titles above it are skipped."""
        found = []
        for layout, rows in self.glimpses:
            for number, cells in rows:
                if is_header(header := column_names(cells)):
                    found.append(Table(self.path, header, layout, number + 1))
                    break
        return self.choose(found)

    def without_header(self, header: Sequence[str], is_row: RowTest) -> Table | None:
        """The table whose rows mostly pass the test. Only what cannot be data is a title."""

        def is_title(cells: list[str]) -> bool:
            return len(cells) < min(2, len(header)) or (len(header) > 2 and not any(cells[1:]))

        found = []
        for layout, rows in self.glimpses:
            body = list(dropwhile(lambda row: is_title(row[1]), rows))
            if sum(is_row(cells) for _, cells in body) * 2 > len(body) >= len(rows) - MAX_TITLES:
                found.append(Table(self.path, column_names(header), layout, body[0][0]))
        return self.choose(found)

    def choose(self, found: list[Table]) -> Table | None:
        if not found:
            return None
        if len(found) > 1 and found[0].layout.sheet:
            names = ", ".join(table.layout.sheet for table in found)
            raise InputError(
                f"{self.path}: several sheets hold such a table ({names}). "
                "Save the one that you mean as its own file."
            )
        table = max(found, key=lambda table: len(table.header))
        for name in table.header:
            if name and table.header.count(name) > 1:
                raise InputError(f"{self.path}: two columns are named '{name}'. Rename one.")
        return table

    def first_rows(self) -> list[list[str]]:
        """Cut in the way that gives most columns, and without any title."""
        starts = [[cells for _, cells in rows] for _, rows in self.glimpses if rows]
        best = max(starts, key=lambda rows: median_low(map(len, rows)), default=[])
        return list(dropwhile(lambda cells: len(column_names(cells)) < min(2, len(best[-1])), best))

    def first_row(self) -> str:
        """How the file starts, for a message that says why it was not understood."""
        return ", ".join(next(iter(self.first_rows()), ()))[:150]


def read_list(path: Path, title: str) -> list[str]:
    """The distinct entries of a file that has one a line, or a column named `title`."""
    file = TableFile(path)
    table = file.with_header(lambda names: len(names) > 1 and title in names)
    table = table or file.without_header([title], lambda cells: not any(cells[1:]))
    entries = [cells[table.header.index(title)] for _, cells in table.rows()] if table else []
    if entries and entries[0].casefold() in (title, f"{title}s"):
        del entries[0]
    if not any(entries):
        raise InputError(f"{path}: found no {title}s. Put one on each line, or name the column.")
    return list(dict.fromkeys(" ".join(entry.split()) for entry in entries if entry))
