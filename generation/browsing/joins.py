"""Two patterns that share a variable, such as `?a HasSubevent ?b` and `?b HasSubevent ?c`."""

import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from evalsite.errors import InputError
from generation.browsing import index, lookup
from generation.models import System

VARIABLE = re.compile(r"\?[a-z]\w*")
TIME_LIMIT = 10.0
MAX_PAIRS = 20_000_000
STEPS = ThreadPoolExecutor(2)
NARROW = "Narrow it: name a predicate, or put a word in place of a variable."


@dataclass(frozen=True)
class Pattern:
    """An end is a text, a variable, a text around one variable, or empty for anything."""

    subject: str
    predicate: str
    object: str

    @property
    def ends(self) -> dict[str, str]:
        return {"subject": lookup.plain(self.subject), "object": lookup.plain(self.object)}

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(VARIABLE.findall(" ".join(self.ends.values()))))


def matches(system: System, pattern: Pattern) -> pl.LazyFrame:
    """A column for each variable, and a row for each assertion that fits."""
    found = index.of(system).assertions.lazy()
    if pattern.predicate:
        found = found.filter(pl.col("predicate") == lookup.predicate_of(system, pattern.predicate))
    bound: dict[str, pl.Expr] = {}
    for column, text in pattern.ends.items():
        cell, around = pl.col(column), VARIABLE.split(text)
        if len(around) > 2:
            raise InputError(f"'{text}' has two variables. A subject or an object may have one.")
        if len(around) == 1:
            found = found.filter(cell == text) if text else found
            continue
        if any(around):
            found = found.filter(
                cell.str.starts_with(around[0]),
                cell.str.ends_with(around[1]),
                cell.str.len_chars() > len("".join(around)),
            )
            cell = cell.str.strip_prefix(around[0]).str.strip_suffix(around[1])
        if (name := VARIABLE.findall(text)[0]) in bound:
            found = found.filter(bound[name] == cell)
        bound[name] = cell
    return found.select(**bound)


def within_limit(query: pl.LazyFrame, deadline: float) -> pl.DataFrame:
    """A step that is given up on still runs to its end, which `MAX_PAIRS` keeps near."""
    if (left := deadline - time.monotonic()) > 0:
        with suppress(TimeoutError):
            return STEPS.submit(query.collect).result(left)
    raise InputError(f"The join takes over {TIME_LIMIT:.0f} seconds. {NARROW}")


def join(system: System, patterns: Sequence[Pattern], show: str = "") -> lookup.Result:
    """How many ways there are to fit the patterns, for each value of the shown variables."""
    known = list(dict.fromkeys(name for pattern in patterns for name in pattern.variables))
    shared = [name for name in known if all(name in pattern.variables for pattern in patterns)]
    if not shared or len(patterns) > 2:
        raise InputError("Give one or two patterns, with a variable such as ?x that is in each.")
    shown = (
        list(dict.fromkeys("?" + name for name in re.findall(r"\w+", show.lower()))) or known[-1:]
    )
    if unknown := set(shown) - set(known):
        raise InputError(f"No pattern has {min(unknown)}. Choose from: {', '.join(known)}.")
    index.of(system)
    deadline = time.monotonic() + TIME_LIMIT
    # Counted before they are joined, so that only distinct values multiply.
    first, *others = (
        within_limit(
            matches(system, pattern)
            .group_by(name for name in pattern.variables if name in (*shared, *shown))
            .agg(count=pl.len().cast(pl.Int64)),
            deadline,
        ).lazy()
        for pattern in patterns
    )
    for second in others:
        sizes = first.group_by(shared).len().join(second.group_by(shared).len(), shared)
        pairs = sizes.select((pl.col("len").cast(pl.Int64) * pl.col("len_right")).sum())
        if within_limit(pairs, deadline).item() > MAX_PAIRS:
            raise InputError(f"The join has over {MAX_PAIRS:,} results. {NARROW}")
        first = first.join(second, shared).with_columns(pl.col("count") * pl.col("count_right"))
    counts = first.group_by(shown).agg(pl.sum("count"))
    ordered = counts.sort("count", *shown, descending=[True] + [False] * len(shown))
    return lookup.Result(within_limit(ordered, deadline))
