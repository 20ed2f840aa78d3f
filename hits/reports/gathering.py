"""Reads a stored study's evidence."""

from collections.abc import Collection, Sequence
from typing import Any

import polars as pl

from evalsite.database import query
from evalsite.errors import InputError, suggestion
from generation.models import System
from hits import planning
from hits.models import REPORTED, Batch, Rater, Study
from hits.reports.evidence import CANDIDATES, FACET, RATINGS, Design, Evidence, Origin, Scale
from hits.summaries import Summary


def facets_of(study: Study) -> list[str]:
    """What its results can be broken down by."""
    systems = System.ready().filter(name__in=study.spec.systems)
    own = [column for system in systems for column in system.columns]
    return list(dict.fromkeys([*["predicate"] * (study.kind == "assertion"), "rank", *own]))


def gather(study: Study, facets: Collection[str] = ()) -> tuple[Origin, list[Evidence]]:
    for name in facets:
        if name not in (known := facets_of(study)):
            raise InputError(f"{study.name} has no column '{name}'. {suggestion(name, known)}")
    batches = [
        Evidence(design(batch), ratings(batch), candidates(batch, facets))
        for batch in study.batches.all()
    ]
    return origin(study), batches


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


def frame(rows: Sequence[Sequence[Any]], schema: dict[str, Any]) -> pl.DataFrame:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    return pl.DataFrame(columns, schema, orient="col", strict=False)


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
        "pk": pl.Int64,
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
    columns = []
    for name in facets:
        if name == "rank":
            cells = found["rank"].cast(pl.String).to_list()
        elif name in ("predicate", "dataset"):
            cells = list(picks.values_list(f"candidate__{name}", flat=True))
        else:
            stored = picks.values_list("candidate__metadata", flat=True)
            cells = [(metadata or {}).get(name, "") for metadata in stored]
        if name == "predicate":  # each system has its own spelling
            spelling = {cell.casefold(): cell for cell in sorted(set(cells), reverse=True)}
            cells = [spelling[cell.casefold()] for cell in cells]
        columns.append(pl.Series(FACET + name, cells, pl.String))
    return found.select(*CANDIDATES, *columns)
