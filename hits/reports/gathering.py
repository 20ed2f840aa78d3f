"""Reads a stored study's evidence."""

from collections.abc import Callable, Collection
from functools import cache

import polars as pl

from evalsite.database import frame, query
from evalsite.errors import InputError, suggestion
from evalsite.tables.numbers import MISSING
from generation.metrics import results as metrics
from generation.models import Score, System
from hits import planning
from hits.models import REPORTED, Batch, Rater, Study
from hits.reports.evidence import (
    CANDIDATES,
    FACET,
    NUMBER,
    RATINGS,
    Design,
    Evidence,
    Origin,
    Scale,
)
from hits.summaries import Summary


def facets_of(study: Study) -> list[str]:
    """What its results can be broken down by."""
    systems = System.ready().filter(name__in=study.spec.systems)
    own = [column for system in systems for column in system.columns]
    return list(dict.fromkeys([*["predicate"] * (study.kind == "assertion"), "rank", *own]))


def gather(study: Study, facets: Collection[str] = ()) -> tuple[Origin, list[Evidence]]:
    batches = [evidence(batch, facets) for batch in study.batches.all()]
    return origin(study), batches


def evidence(batch: Batch, facets: Collection[str]) -> Evidence:
    known = facets_of(batch.study) if facets else []
    for name in facets:
        if name not in known:
            raise InputError(
                f"{batch.study.name} has no column '{name}'. {suggestion(name, known)}"
            )
    return Evidence(design(batch), ratings(batch), candidates(batch, facets))


def origin(study: Study) -> Origin:
    study.refresh_from_db()  # after the ratings, so that no simulated one can go unlabelled
    working, crowd = study.raters.filter(assignments__state="submitted"), study.spec.crowd
    verified = working.exists() and not working.filter(origin=Rater.Origin.SELF_DECLARED).exists()
    verified = not study.simulated and (verified or crowd.invite_only or crowd.channel != "link")
    notes = [planning.identity_note(study, verified)]
    if study.simulated:
        notes = [SIMULATED]
    return Origin(
        study=study.name,
        state=study.state,
        simulated=study.simulated,
        raters_verified=verified,
        metrics=metrics.stored(study.spec.systems),
        notes=notes,
    )


SIMULATED = "These ratings are simulated. They say nothing about the systems."


def design(batch: Batch) -> Design:
    summary, spec, study = Summary.model_validate(batch.sampling), batch.spec, batch.study
    return Design(
        name=batch.name,
        question=batch.question.name,
        scale=Scale.of(batch.question),
        systems=study.spec.systems,
        raters=study.spec.crowd.raters,
        stop_early=study.spec.crowd.stop_when_decided,
        top=spec.top,
        by=spec.by,
        pools=summary.pools,
        subjects=summary.subjects,
        shared_subjects=summary.shared_subjects,
        notes=summary.overlap_note(study.kind, spec.paired),
    )


def ratings(batch: Batch) -> pl.DataFrame:
    sql = """SELECT rating.id, number, rater_id, answer, place
        FROM hits_item AS item JOIN hits_rating AS rating ON item_id = item.id
        WHERE batch_id = %s AND NOT withdrawn AND expected = '' AND answer <> %s"""
    numbers = dict.fromkeys(["id", "item", "rater_id"], pl.Int64)
    found = frame(
        query(sql, batch.pk, REPORTED), numbers | {"answer": pl.String, "place": pl.Int64}
    )
    people = frame(
        list(batch.study.raters.values_list("pk", "pseudonym", "excluded")),
        {"rater_id": pl.Int64, "rater": pl.String, "reason": pl.String},
    )
    return (
        found.join(people, "rater_id")
        .sort("id")
        .with_columns(
            counted=pl.col("place").is_not_null(),
            unconditional=(pl.col("place") <= batch.first_ratings).fill_null(False),
            excluded=pl.col("reason") != "",
        )
        .select(*RATINGS)
    )


def candidates(batch: Batch, facets: Collection[str]) -> pl.DataFrame:
    fields = {
        "candidate": pl.Int64,
        "candidate__score": pl.Float64,
        "system__name": pl.String,
        "item__number": pl.Int64,
        "item__withdrawn": pl.Boolean,
        "input": pl.Int64,
        "group": pl.String,
        "rank": pl.Int64,
    }
    picks = batch.picks.order_by("pk")
    found = frame(list(picks.values_list(*fields)), fields).with_columns(
        system="system__name",
        item="item__number",
        withdrawn=pl.col("item__withdrawn").fill_null(False),
    )
    stored = cache(
        lambda: [one or {} for one in picks.values_list("candidate__metadata", flat=True)]
    )
    columns = []
    for name in facets:
        if name == "rank":
            cells = found["rank"].cast(pl.String).to_list()
        elif name in ("predicate", "dataset"):
            cells = list(picks.values_list(f"candidate__{name}", flat=True))
        else:
            cells = [metadata.get(name, "") for metadata in stored()]
        if name == "predicate":  # each system has its own spelling
            spelling = {cell.casefold(): cell for cell in sorted(set(cells), reverse=True)}
            cells = [spelling[cell.casefold()] for cell in cells]
        columns.append(pl.Series(FACET + name, cells, pl.String))
    return found.select(*CANDIDATES, *columns, *numbers(batch, found, stored))


def numbers(
    batch: Batch, picks: pl.DataFrame, stored: Callable[[], list[dict[str, str]]]
) -> list[pl.Series]:
    """Whatever might foretell a verdict: scores, metrics, and metadata that is all numbers."""
    found = {"score": picks["candidate__score"]}
    systems = System.ready().filter(name__in=batch.study.spec.systems)
    names = {name for system in systems for name in system.columns} - {"dataset", "xintent"}
    for name in sorted(names):
        cells = pl.Series([metadata.get(name) for metadata in stored()], dtype=pl.String)
        values = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        blank = cells.str.to_lowercase().is_in(MISSING).fill_null(True)
        found |= {name: values} if (values.is_not_null() | blank).all() else {}
    each: dict[str, dict[int, float]] = {}
    for score in Score.objects.filter(system__in=systems, details__has_key="each").order_by("name"):
        own = zip(score.details["candidates"], score.details["each"], strict=True)
        each.setdefault(score.name, {}).update(own)
    for name, known in each.items():
        found[name] = pl.Series(list(map(known.get, picks["candidate"])), dtype=pl.Float64)
    usable = {name: values.fill_nan(None) for name, values in found.items()}
    return [values.alias(NUMBER + name) for name, values in usable.items() if values.count()]
