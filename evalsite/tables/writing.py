"""CSV whose text stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from evalsite.database import chunks

FORMULA = re.compile(r"'*[=+\-@\t\r](?!\d+(\.\d+)?\Z)|'*[=@\t\r]")


def guard(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run. `-1` stays a number."""
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Undoes `guard`, so that a file we wrote reads back as it was."""
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The CSV file, a piece at a time."""
    yield csv_text([header])
    for chunk in chunks(rows):
        yield csv_text(chunk)


def csv_text(rows: Sequence[Sequence[object]]) -> str:
    columns = [guard_column(column) for column in zip(*rows, strict=True)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()


def guard_column(cells: Sequence[object]) -> Sequence[object]:
    # Cells repeat a lot and few need guarding, so each distinct one is looked at once.
    risky = {cell for cell in set(cells) if isinstance(cell, str) and FORMULA.match(cell)}
    return [guard(str(cell)) if cell in risky else cell for cell in cells] if risky else cells
