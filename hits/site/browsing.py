"""The assertion browser."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from django import forms
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from evalsite import web
from evalsite.tables.writing import csv_chunks
from generation.browsing import faults, joins, lookup, tables
from generation.models import System
from hits.models import Batch, Pick, Rating, Study
from hits.stats import votes
from hits.stats.votes import Verdict

SIDE_BY_SIDE = 6


def browsable(request: HttpRequest) -> list[System]:
    found = System.visible_to(web.researcher(request)).filter(kind="assertion")
    return list(found.defer("provenance").order_by("name"))


def chosen(request: HttpRequest, systems: list[System]) -> list[System]:
    return [one for one in systems if one.name in request.GET.getlist("system")] or systems[
        :SIDE_BY_SIDE
    ]


def verdicts(user: User, candidates: list[int]) -> dict[int, list[str]]:
    """What the complete items of the user's studies say of each candidate."""
    picks = Pick.objects.filter(candidate__in=candidates, batch__study__in=Study.visible_to(user))
    picks = picks.filter(item__withdrawn=False)
    answers: dict[int, dict[str, int]] = defaultdict(dict)
    ratings = Rating.objects.filter(item__in=picks.values("item"), place__isnull=False)
    for item, answer, count in ratings.values_list("item", "answer").annotate(Count("pk")):
        answers[item][answer] = count
    batches = Batch.objects.filter(pk__in=picks.values("batch")).select_related("study").in_bulk()
    found = defaultdict(list)
    for candidate, item, batch_id in picks.values_list("candidate", "item", "batch"):
        question, study = batches[batch_id].question, batches[batch_id].study
        crowd = study.spec.crowd
        sides = (
            sum(answers[item].get(v, 0) for v in question.values_on(side))
            for side in ("positive", "negative")
        )
        yes, no, rated, wanted = np.array([*sides, sum(answers[item].values()), crowd.raters])
        verdict = Verdict(votes.verdicts(yes, no, rated, wanted, crowd.stop_when_decided).item())
        if verdict != Verdict.INCOMPLETE:
            labels = {Verdict.POSITIVE: question.positive, Verdict.NEGATIVE: question.negative}
            label = labels.get(verdict, f"{question.name} undecided")
            found[candidate].append(label.lower() + " (simulated)" * study.simulated)
    return found


def subject(request: HttpRequest) -> HttpResponse:
    systems, typed = browsable(request), request.GET.get("subject", "").replace("\0", "").strip()
    shown = chosen(request, systems)
    found = lookup.about(shown, typed) if typed else {}
    ids = [member.id for lists in found.values() for own in lists for member in own.best]
    said = verdicts(web.researcher(request), ids)
    rows = [
        (
            predicate,
            [
                (
                    own.count,
                    [(m.object, tables.score(m.score), said.get(m.id, ())) for m in own.best],
                )
                for own in lists
            ],
        )
        for predicate, lists in found.items()
    ]
    context = {"systems": systems, "shown": shown, "subject": typed, "rows": rows}
    near = lookup.suggestions(shown, typed[:3]) if typed and not rows else []
    return render(request, "browse/subject.html", context | {"near": near})


def suggestions(request: HttpRequest) -> HttpResponse:
    found = lookup.suggestions(chosen(request, browsable(request)), request.GET.get("subject", ""))
    return render(request, "browse/suggestions.html", {"subjects": found})


class Question(web.Form):
    system = forms.ChoiceField(required=False)


class Search(Question):
    words = forms.CharField(required=False)
    subject = forms.CharField(required=False)
    predicate = forms.CharField(required=False)
    error = forms.ChoiceField(required=False, choices=[("", "Any or none"), *faults.KINDS.items()])


class Common(Question):
    predicate = forms.CharField(required=False)


class Join(Question):
    s1 = forms.CharField(required=False, label="Subject")
    p1 = forms.CharField(required=False, label="Predicate")
    o1 = forms.CharField(required=False, label="Object")
    show = forms.CharField(required=False, label="Count by")
    s2 = forms.CharField(required=False, label="And subject")
    p2 = forms.CharField(required=False, label="And predicate")
    o2 = forms.CharField(required=False, label="And object")
    field_order = ["system", "s1", "p1", "o1", "show"]


def answering(
    request: HttpRequest,
    form: Question,
    title: str,
    answer: Callable[[System, dict[str, Any]], lookup.Result | None],
) -> HttpResponseBase:
    systems, page = browsable(request), web.page_number(request)
    form.fields["system"].choices = [(one.name, one.name) for one in systems]  # type: ignore[attr-defined]
    context: dict[str, Any] = {"form": form, "title": title, "systems": systems}
    for name in {"predicate", "p1", "p2"} & form.fields.keys():
        form.fields[name].widget.attrs["list"] = "predicates"
    if systems and form.is_valid():
        system = chosen(request, systems)[0]
        context["predicates"] = system.predicates
        with form.blaming("predicate" if form.cleaned_data.get("predicate") else None):
            if (result := answer(system, form.cleaned_data)) and "csv" in request.GET:
                return web.download(f"{system.name}.csv", csv_chunks(result.header, result.rows()))
            if result:
                context |= {
                    "grid": tables.page_grid(result, page),
                    "extent": tables.extent(result, page),
                }
                context |= {"page": page, "pages": tables.pages(result)}
    return render(request, "browse/question.html", context | {"is_join": isinstance(form, Join)})


def search(request: HttpRequest) -> HttpResponseBase:
    def answer(system: System, given: dict[str, Any]) -> lookup.Result:
        return lookup.ranked(
            system, given["words"], given["subject"], given["predicate"], given["error"]
        )

    return answering(request, Search(request.GET), "Search and rank", answer)


def common(request: HttpRequest) -> HttpResponseBase:
    def answer(system: System, given: dict[str, Any]) -> lookup.Result:
        return lookup.common_objects(system, given["predicate"])

    return answering(request, Common(request.GET), "Common objects", answer)


def join(request: HttpRequest) -> HttpResponseBase:
    def answer(system: System, given: dict[str, Any]) -> lookup.Result | None:
        typed = [[given[part + number] for part in "spo"] for number in "12"]
        patterns = [joins.Pattern(*parts) for parts in typed if any(parts)]
        return joins.join(system, patterns, given["show"]) if patterns else None

    return answering(request, Join(request.GET), "Join", answer)


def errors(request: HttpRequest) -> HttpResponse:
    shown = chosen(request, systems := browsable(request))
    examples = [(system, tables.fault_examples(system)) for system in shown]
    context = {
        "systems": systems,
        "shown": shown,
        "examples": examples,
        "grid": tables.faults_grid(shown),
    }
    return render(request, "browse/errors.html", context)
