"""A page of items as a form, and the form back as answers. Fields are named by position alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string

from generation.kinds import KINDS
from hits.models import REPORTED, Batch, Item
from hits.questions import REPORT_KEY, Option, Question


@dataclass(frozen=True)
class Part:
    label: str
    text: str
    judged: bool


@dataclass(frozen=True)
class ShownItem:
    parts: list[Part]
    answer: str | None
    choices: str
    """Its radio buttons, as HTML."""


def shown_items(
    batch: Batch, item_ids: Sequence[int], answers: Mapping[int, str] | None = None
) -> list[ShownItem]:
    """The page's items, less any that were withdrawn since it was dealt."""
    kind = KINDS[batch.study.kind]
    stored = Item.objects.filter(pk__in=item_ids, withdrawn=False)
    parts = {
        pk: [Part(kind.labels[at], part, at == kind.judged) for at, part in enumerate(labelled)]
        if labelled
        else [Part("", text, judged=False)]
        for pk, text, labelled in stored.values_list("pk", "text", "parts")
    }
    options, answers = tuple(batch.question.keyed_options()), answers or {}
    return [
        ShownItem(parts[pk], answers.get(pk), choices(options, slot, answers.get(pk)))
        for slot, pk in enumerate(item_ids, 1)
        if pk in parts
    ]


@lru_cache(maxsize=4096)  # the same on every page, and otherwise most of the cost of rendering one
def choices(options: tuple[tuple[Option, str], ...], slot: int, answer: str | None) -> str:
    context = {"options": options, "slot": slot, "answer": answer, "report_key": REPORT_KEY}
    return render_to_string("rate/choices.html", context | {"reported": answer == REPORTED})


def read_answers(
    question: Question, item_ids: Sequence[int], form: Mapping[str, Any]
) -> dict[int, str]:
    """The valid answers, by item id. A report outranks an answer, which cannot be unticked."""
    answers = {}
    for slot, item in enumerate(item_ids, 1):
        if form.get(f"report{slot}"):
            answers[item] = REPORTED
        elif (answer := form.get(f"answer{slot}")) in question.values:
            answers[item] = str(answer)
    return answers
