from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Option

from evalsite import working
from evalsite.errors import InputError
from evalsite.models import Job
from evalsite.tables.reading import read_list
from evalsite.terminal import note, progress_bar, say
from generation import checkpoints, inputs, kinds, sentences
from generation.commands.systems import comma_list, labelled, summary
from generation.generating import start_generation
from generation.models import System
from generation.neural.settings import Schedule, Scoring
from generation.requests import Request, predicates_for

Model = Annotated[str, Option(help="A trained name, a folder or a hub id.")]
Queue = Annotated[bool, Option("--queue", help="Hand the job to the Celery workers.")]
Intents = Annotated[
    str, Option(help="Each premise's xIntent: `file` for the data's own, or a knowledge model.")
]


def train(
    name: str,
    recipe: Annotated[Literal["comet", "premise", "paracomet"], Option()],
    model: Model,
    data: Annotated[str, Option(help="A file that `import` reads, or a system's name.")],
    predicates: Annotated[str, Option(help="Only these, with commas; `paper` for its 13.")] = "",
    intents: Intents = "",
    steps: Annotated[int | None, Option(min=1, help="Train this many batches.")] = None,
    epochs: Annotated[float, Option(min=0.001)] = Schedule.epochs,
    batch_size: Annotated[int, Option(min=1)] = Schedule.batch_size,
    learning_rate: Annotated[float, Option(min=0)] = Schedule.learning_rate,
    seed: Annotated[int, Option(min=0, max=2**32 - 1)] = Schedule.seed,
    queue: Queue = False,
) -> None:
    """Fine-tune a language model, and keep it under NAME. Run it again to resume."""
    from generation import recipes, training  # deferred: polars

    chosen = inputs.spelled([]) if predicates == "paper" else comma_list(predicates)
    system = None if Path(data).exists() else System.ready().filter(name=data).first()
    lesson = recipes.lesson(recipe, system or Path(data), chosen, intents)
    schedule = Schedule(epochs, steps, batch_size, learning_rate, seed)
    job = training.start_training(name, recipe, model, lesson, schedule, intents, "gpu" * queue)
    if finish(job, "Training"):
        record = checkpoints.record(name)
        say(f"Trained '{name}', in {checkpoints.trained_folder(name)}")
        if (loss := record["validation_loss"]) is not None:
            note(f"Kept step {record['best_step']:,}, whose validation loss is {loss:.3f}.")
        if record["too_long"]:
            note(f"Examples left out, as too long for the model: {record['too_long']:,}.")


def generate(
    name: str,
    model: Model,
    subjects: Annotated[Path | None, Option(help="For assertions: one subject a line.")] = None,
    subjects_of: Annotated[
        str, Option(help="For assertions: this system's subjects that have two or more.")
    ] = "",
    arguments: Annotated[
        list[str] | None, Option(help="For premises: [LABEL=]FILE. May be repeated.")
    ] = None,
    rows: Annotated[
        list[str] | None, Option("--inputs", help="For texts: [LABEL=]FILE, with --prompt.")
    ] = None,
    more: Annotated[list[str] | None, typer.Argument(metavar="[LABEL=FILE]...")] = None,
    predicates: Annotated[str, Option(help="With commas. Default: the paper's 13.")] = "",
    prompt: Annotated[str, Option(help="Such as '{subject} {predicate} [GEN]'.")] = "",
    intents: Intents = "",
    full_sentences: Annotated[
        bool, Option("--full-sentences", help="Skip arguments that are not two full sentences.")
    ] = False,
    scoring: Annotated[
        Scoring, Option(help="The sum of log-probabilities, or Table 1 to the letter.")
    ] = "sum",
    beams: Annotated[int | None, Option(min=1, max=100)] = None,
    max_tokens: Annotated[int | None, Option(min=1, help="An output's greatest length.")] = None,
    dtype: Annotated[Literal["float32", "bfloat16"], Option()] = "float32",
    queue: Queue = False,
) -> None:
    """Generate assertions, premises or texts, as the system NAME. Run it again to resume."""
    if sum(map(bool, (subjects, subjects_of, arguments, rows))) != 1:
        raise InputError("Give one of --subjects, --subjects-of, --arguments and --inputs.")
    kind = kinds.PREMISE if arguments else kinds.TEXT if rows else kinds.ASSERTION
    for option, value, fits in (
        ("--predicates", predicates, kind is kinds.ASSERTION),
        ("--full-sentences", full_sentences, kind is kinds.PREMISE),
        (f"'{' '.join(more or ())}'", more, kind is not kinds.ASSERTION),
    ):
        if value and not fits:
            raise InputError(f"{option} has no use in generating {kind.name}s. Leave it out.")
    origin: dict[str, Any] = {"full_sentences": full_sentences} if arguments else {}
    if kind is kinds.ASSERTION:
        asked, untaught = predicates_for(model, comma_list(predicates))
        if untaught:
            note(f"Leaving out what '{model}' was not trained on: {', '.join(untaught)}.")
        if subjects:
            given = inputs.assertion_inputs(read_list(subjects, "subject"), asked)
        else:
            chosen = inputs.subjects_of(System.named(subjects_of), asked)
            given, origin = inputs.assertion_inputs(chosen, asked), {"subjects_of": subjects_of}
    else:
        given = [
            row | ({"dataset": label} if label else {})
            for label, path in map(labelled, [*(arguments or rows or ()), *(more or ())])
            for row in (
                inputs.read_arguments(path) if arguments else inputs.read_rows(path, prompt)
            )
        ]
    if full_sentences:
        given = only_full_sentences(given)
    request = Request(kind.name, model, prompt, intents, scoring, beams, max_tokens, dtype)
    if finish(start_generation(name, request, given, "gpu" * queue, origin), "Generating"):
        system = System.named(name)
        say(summary(system))
        if (too_long := system.provenance["too_long"])["count"]:
            note(
                f"Inputs that left no room for an output, and count as failed: "
                f"{too_long['count']:,}. The first is '{too_long['inputs'][0][:60]}…'."
            )


def only_full_sentences(given: list[inputs.Input]) -> list[inputs.Input]:
    whole = sentences.is_full_sentence
    kept = [row for row in given if whole(row["premise"]) and whole(row["claim"])]
    note(f"Arguments left out, as not two full sentences: {len(given) - len(kept):,}.")
    return kept


def finish(job: Job, title: str) -> bool:
    """Runs the job here and returns True, unless it is the workers'."""
    if job.queue:
        say(f"Queued as job {job.pk}, for the workers of the gpu queue. `evalsite jobs` shows it.")
        return False
    with progress_bar(title) as progress:
        working.run_here(job, progress)
    return True
