"""The qualifying quiz on our own pages: two tries, with feedback."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render

from evalsite import database
from hits import pages
from hits.models import Batch, QuizTry, Rater

TRIES = 2


def latest_try(batch: Batch, rater: Rater) -> QuizTry | None:
    return rater.quiz_tries.filter(batch=batch).order_by("number").last() if batch.quiz else None


def has_failed(batch: Batch, rater: Rater) -> bool:
    last = latest_try(batch, rater)
    return bool(last and last.number == TRIES and not last.passed)


def wrong(batch: Batch, answers: list[str]) -> list[int]:
    sides = batch.question.sides
    return [
        at for at, entry in enumerate(batch.quiz) if sides.get(answers[at]) != entry["expected"]
    ]


def gate(request: HttpRequest, batch: Batch, rater: Rater) -> HttpResponse | None:
    """What stands between the rater and the items, unless they have passed or failed."""
    last = latest_try(batch, rater)
    sent = request.POST.get("page", "")
    if not batch.quiz or (last and (last.passed or last.number == TRIES)):
        if last and last.passed and "quiz" in request.GET:
            return page(request, batch, "rate/quiz-passed.html", last)
        return HttpResponseRedirect(request.path, status=303) if sent.startswith("quiz") else None
    number = last.number + 1 if last else 1
    if sent != f"quiz{number}":
        return page(request, batch, "rate/quiz.html", last)
    answers = pages.read_answers(batch.question, range(len(batch.quiz)), request.POST)
    if len(answers) < len(batch.quiz):
        return page(request, batch, "rate/quiz.html", last, answers)
    given = list(answers.values())
    passed = 1 - len(wrong(batch, given)) / len(given) >= batch.spec.quiz_pass - 1e-9
    with database.taking_turns():
        outcome = {"answers": given, "passed": passed}
        rater.quiz_tries.get_or_create(batch=batch, number=number, defaults=outcome)
    return HttpResponseRedirect(f"{request.path}?quiz", status=303)


def page(
    request: HttpRequest,
    batch: Batch,
    template: str,
    last: QuizTry | None,
    incomplete: dict[int, str] | None = None,
) -> HttpResponse:
    layout, items = pages.Layout.of(batch), []
    missed = wrong(batch, last.answers) if last else []
    for at, entry in enumerate(batch.quiz):
        item = layout.item(at + 1, entry["text"], entry["parts"], (incomplete or {}).get(at))
        feedback = f"Your answer here was not the expected one. {entry['why']}"
        items.append(replace(item, feedback=feedback) if at in missed else item)
    context = {
        "question": batch.question,
        "items": items,
        "number": 2 if last else 1,
        "right": len(items) - len(missed),
        "incomplete": incomplete is not None,
    }
    return render(request, template, context, status=200 if incomplete is None else 400)
