"""What each recipe teaches: rows of a prompt's values, each with its `target`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import polars as pl

from evalsite.errors import InputError
from evalsite.tables.reading import TableFile
from generation import cleaning, inputs, intents, kinds
from generation.formats import arguments
from generation.importing import DataFile, read_candidates
from generation.inputs import Input
from generation.models import System
from generation.neural import prompts
from generation.wording import predicate_spelling

Recipe = Literal["comet", "premise", "paracomet"]
Data = Path | System

PARACOMET_COLUMNS = ("discourse", "sentence", "relation", "inference")


@dataclass(frozen=True)
class Lesson:
    prompt: str
    rows: list[Input]
    origin: dict[str, Any]


def lesson(recipe: Recipe, data: Data, predicates: list[str], intents_from: str) -> Lesson:
    if intents_from and recipe != "premise":
        raise InputError("--intents belongs to the premise recipe. Leave it out.")
    if predicates and recipe != "comet":
        raise InputError("--predicates belongs to the comet recipe. Leave it out.")
    if recipe == "comet":
        found = comet(data, predicates)
    elif recipe == "premise":
        found = premise(data, intents_from)
    elif isinstance(data, Path):
        found = paracomet(data)
    else:
        raise InputError("The paracomet recipe learns from a file, not from a system.")
    if not found.rows:
        raise InputError(f"{data}: found nothing in it to learn from.")
    return found


def candidates(data: Data, kind: kinds.Kind) -> tuple[list[tuple[str, ...]], dict[str, Any]]:
    """The subject, predicate, object and xIntent of each usable one, and where they are from."""
    origin: dict[str, Any]
    if isinstance(data, Path):
        read = read_candidates([DataFile(data)])
        frame = read.cleaned.frame
        intent = cleaning.METADATA + "xintent"
        intent_column = pl.col(intent) if intent in frame.columns else pl.lit("")
        rows = frame.select("subject", "predicate", "object", intent_column).rows()
        held, origin = read.kind.name, {"files": read.files}
    else:
        system = data
        stored = system.candidates.order_by("pk")
        rows = [
            (*parts, (metadata or {}).get("xintent", ""))
            for *parts, metadata in stored.values_list("subject", "predicate", "object", "metadata")
        ]
        held = system.kind
        origin = {"system": data.name, "provenance": system.provenance}
    if held != kind.name:
        raise InputError(f"{data} holds {held}s, and this recipe needs {kind.name}s.")
    return [row for row in rows if row[2]], origin


def comet(data: Data, predicates: list[str]) -> Lesson:
    triples, origin = candidates(data, kinds.ASSERTION)
    wanted = {predicate.casefold() for predicate in predicates}
    if absent := wanted - {predicate.casefold() for _, predicate, *_ in triples}:
        raise InputError(f"{data} has no predicate '{min(absent)}'. Check --predicates.")
    rows = [
        {"subject": subject, "predicate": predicate_spelling(predicate), "target": target}
        for subject, predicate, target, _ in triples
        if not wanted or predicate.casefold() in wanted
    ]
    return Lesson(prompts.COMET, rows, origin)


def premise(data: Data, intents_from: str) -> Lesson:
    if isinstance(data, Path) and arguments.ending(data) == ".source":
        data = data.with_name(data.name.replace(".source", ".target"))
    found, origin = candidates(data, kinds.PREMISE)
    rows = [
        {"premise": stated, "claim": claim, "xintent": intent}
        | {"target": prompts.whole_argument(stated, implicit, claim)}
        for stated, claim, implicit, intent in found
    ]
    if intents_from == intents.FROM_FILE:
        intents.require_supplied(rows)
    return Lesson(prompts.PREMISE_WITH_INTENT if intents_from else prompts.PREMISE, rows, origin)


def paracomet(path: Path) -> Lesson:
    if arguments.ending(path) == ".source":
        found = inputs.read_arguments(path)
        intents.require_supplied(found)
        rows = [intents.discourse(given) | {"target": given["xintent"]} for given in found]
    elif table := TableFile(path).with_header(set(PARACOMET_COLUMNS).issubset):
        rows = [
            {"discourse": row["discourse"], "sentence": row["sentence"]}
            | {"predicate": predicate_spelling(row["relation"]), "target": row["inference"]}
            for row in inputs.named_rows(table, PARACOMET_COLUMNS)
        ]
        for row in rows:
            if not row["sentence"].isdecimal() or not int(row["sentence"]):
                raise InputError(
                    f"{path}: a sentence is '{row['sentence'][:40]}'. Give its number, from 1."
                )
    else:
        raise InputError(
            f"{path}: the paracomet recipe needs the columns {', '.join(PARACOMET_COLUMNS)}, "
            "or a .source file of 'premise # xIntent # claim' lines."
        )
    once = {tuple(row.values()): row for row in rows}
    return Lesson(prompts.PARACOMET, list(once.values()), {"files": [DataFile(path).provenance()]})
