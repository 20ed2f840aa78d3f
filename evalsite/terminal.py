"""Results go to standard output; notes and progress go to standard error."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from evalsite.progress import Progress

LOG_EVERY_SECONDS = 10


def harmless(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def say(text: str = "") -> None:
    print(harmless(text), flush=True)


def note(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def write_file(chunks: Iterable[str]) -> None:
    sys.stdout.writelines(chunks)
    sys.stdout.flush()


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar on a terminal, and an occasional line in a log."""
    if not sys.stderr.isatty():
        yield progress_lines(title)
        return
    from rich import console, progress  # deferred: slow to import

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def progress_lines(title: str) -> Progress:
    last_line = time.monotonic()

    def log(done: int, total: int) -> None:
        nonlocal last_line
        if time.monotonic() - last_line > LOG_EVERY_SECONDS:
            last_line = time.monotonic()
            note(f"{title}: {done:,}" + (f" of {total:,}" if total else ""))

    return log
