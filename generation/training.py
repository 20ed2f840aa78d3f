"""Fine-tuning as a job. The model gets its name only when it is whole."""

import json
import tempfile
from pathlib import Path
from typing import Any

import polars as pl

from evalsite import jobs, staging
from evalsite.errors import InputError
from evalsite.models import Job
from generation import checkpoints
from generation.importing import DataFile, read_candidates
from generation.kinds import ASSERTION
from generation.neural import comet


def start_training(name: str, model: str, data: Path, schedule: dict[str, Any], queue: str) -> Job:
    staging.check_name(name)
    if checkpoints.trained_folder(name).exists():
        raise InputError(f"There is already a trained model '{name}'. Choose another name.")
    read_pairs(data)  # a bad file is refused now, not when a worker gets to it
    arguments: dict[str, Any] = {
        "name": name,
        "model": checkpoints.pin(model),
        "data": str(data.resolve()),
    }
    arguments |= {"schedule": schedule}
    return jobs.create(f"train {name}", "generation.training:train", arguments, queue)


def read_pairs(data: Path) -> list[tuple[str, str]]:
    read = read_candidates([DataFile(data)])
    usable = read.cleaned.frame.filter(pl.col("object") != "")
    if read.kind is not ASSERTION or usable.is_empty():
        raise InputError(f"{data}: the comet recipe needs subject, predicate and object.")
    triples = usable.select("subject", "predicate", "object").iter_rows()
    return [(comet.prompt(subject, predicate), target) for subject, predicate, target in triples]


def train(run: jobs.Run, name: str, model: str, data: str, schedule: dict[str, Any]) -> None:
    checkpoints.require_models()
    from generation.neural import finetuning, loading  # deferred: torch

    folder = checkpoints.trained_folder(name)
    folder.parent.mkdir(exist_ok=True)
    loaded = loading.load(checkpoints.source(model))
    pairs = read_pairs(Path(data))
    record = {"recipe": "comet", "base": model, "revision": loaded.revision, **schedule}
    record |= {"data": DataFile(Path(data)).provenance(), "versions": loading.library_versions()}
    with tempfile.TemporaryDirectory(prefix=".training-", dir=folder.parent) as draft:
        plan = finetuning.Schedule(**schedule)
        record["loss"] = finetuning.finetune(loaded, pairs, plan, Path(draft), run.advance)
        (Path(draft) / checkpoints.RECORD).write_text(json.dumps(record, indent=2))
        Path(draft).rename(folder)
