"""Migrating and bulk writing: the one place that tells SQLite from PostgreSQL."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from evalsite.errors import InputError

Value = TypeVar("Value")

CHUNK_ROWS = 10_000
# SQLite's waiting writers retry every 100 ms at worst, so each gets a turn in this pause.
PAUSE_SECONDS = 0.11
SECONDS_BETWEEN_PAUSES = 0.3


def migrate() -> None:
    """Creates or upgrades the tables, unless they are current."""
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise InputError(
            f"The database does not answer ({error}). Start it, or check DATABASE_URL."
        ) from error
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        from filelock import FileLock  # deferred: most runs have nothing to migrate

        with FileLock(settings.HOME / "migrate.lock"):
            if connection.vendor == "sqlite":
                connection.cursor().execute("PRAGMA journal_mode=WAL")  # kept in the file
            call_command("migrate", verbosity=0, skip_checks=True)


def chunks(values: Iterable[Value], size: int = CHUNK_ROWS) -> Iterator[list[Value]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


class BulkWriter:
    """Transactions for a long write, spaced so that raters get their turn at SQLite's one lock."""

    def __init__(self) -> None:
        self.last_pause = time.monotonic()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        overdue = time.monotonic() - self.last_pause > SECONDS_BETWEEN_PAUSES
        if overdue and connection.vendor == "sqlite":
            time.sleep(PAUSE_SECONDS)
            self.last_pause = time.monotonic()
        with transaction.atomic():
            yield


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Inserts plain values, JSON as text, by the fastest way that the database has."""
    names = ", ".join(map(connection.ops.quote_name, columns))
    target = f"{model._meta.db_table} ({names})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            slots = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({slots})", list(rows))


def refresh_statistics(*filled: type[models.Model]) -> None:
    """After a bulk write, stops PostgreSQL from planning as if the tables were still small."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in filled)}")
