"""Teaches a model to continue prompts with their targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

from evalsite.progress import Progress
from generation.neural.loading import LanguageModel

IGNORED = -100  # the label that the loss skips


@dataclass(frozen=True)
class Schedule:
    epochs: float
    steps: int | None
    batch_size: int
    learning_rate: float
    seed: int


class Reporter(transformers.TrainerCallback):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def on_step_end(self, args: Any, state: Any, control: Any, **context: Any) -> None:
        self.progress(state.global_step, state.max_steps)


def encode(model: LanguageModel, prompt: str, target: str) -> dict[str, list[int]]:
    given = model.tokenizer.encode(prompt)
    wanted = [*model.tokenizer.encode(f" {target}", add_special_tokens=False)]
    wanted.append(model.tokenizer.eos_token_id)
    return {
        "input_ids": (given + wanted)[: model.max_tokens],
        "labels": ([IGNORED] * len(given) + wanted)[: model.max_tokens],
    }


def finetune(
    model: LanguageModel,
    pairs: Sequence[tuple[str, str]],
    schedule: Schedule,
    folder: Path,
    progress: Progress,
) -> float:
    """Saves the tuned model in the folder, and returns its mean training loss."""
    arguments = transformers.TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=schedule.epochs,
        max_steps=schedule.steps or -1,
        per_device_train_batch_size=schedule.batch_size,
        learning_rate=schedule.learning_rate,
        seed=schedule.seed,
        save_strategy="no",
        logging_strategy="no",
        report_to="none",
        disable_tqdm=True,
        use_cpu=not torch.cuda.is_available(),
    )
    trainer = transformers.Trainer(
        model.network,
        arguments,
        data_collator=transformers.DataCollatorForSeq2Seq(model.tokenizer),
        train_dataset=[encode(model, *pair) for pair in pairs],
        callbacks=[Reporter(progress)],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    loss: float = trainer.train().training_loss
    model.network.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)
    return loss
