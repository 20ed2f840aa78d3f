"""The rater's side: consent, pages, and the end. All of it works without cookies or scripts."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from evalsite.errors import InputError
from hits import dealing, money, pages, recording
from hits.channels.link import raters
from hits.models import Assignment, Batch, Rater, Study

COOKIE_SECONDS = 365 * 24 * 3600
View = Callable[..., HttpResponse]


def for_raters(view: View) -> View:
    """The secret in the URL does a CSRF token's job, and outside panels may frame the page."""
    view = require_http_methods(["GET", "POST"])(view)
    return login_not_required(csrf_exempt(xframe_options_exempt(view)))


@lru_cache(maxsize=256)
def batch_at(key: str) -> Batch:
    """Kept, because only its study's state can change, and whoever needs that reads it afresh."""
    batches = Batch.objects.select_related("study")
    return get_object_or_404(batches, key=key, study__stage=Study.Stage.READY)


@for_raters
def enter(request: HttpRequest, key: str) -> HttpResponse:
    batch = batch_at(key)
    study = batch.study
    try:
        outside_id = raters.check_id(request.GET.get("rater", ""))
    except InputError:
        return notice(request, "bad-id", status=400)
    cookie = request.COOKIES.get(cookie_name(batch), "")
    rater = raters.returning(study, outside_id, cookie)
    # Typing an invited rater's name must not hand over their personal link.
    if rater and rater.origin != Rater.Origin.SELF_DECLARED and rater.token != cookie:
        return notice(request, "invite-only", status=403)
    if rater:
        return onward(batch, rater)
    if study.spec.crowd.invite_only:
        return notice(request, "invite-only", status=403)
    if reason := no_work(batch):
        return notice(request, reason)
    if request.method == "POST":
        return onward(batch, raters.admit(study, outside_id))
    return consent(request, batch)


@for_raters
def rate(request: HttpRequest, key: str, token: str) -> HttpResponse:
    batch = batch_at(key)
    rater = raters.by_token(batch.study, token)
    if not rater:
        raise Http404
    if not rater.consented_at:
        return first_visit(request, batch, rater)
    if request.method == "POST":
        return submit(request, batch, rater)
    if "finish" not in request.GET and (page := dealing.deal(batch, rater)):
        return show(request, batch, page, pages.shown_items(batch, page.items))
    return finish(request, batch, rater)


def first_visit(request: HttpRequest, batch: Batch, rater: Rater) -> HttpResponse:
    if reason := no_work(batch):
        return notice(request, reason)
    if request.method == "GET":
        return consent(request, batch)
    Rater.objects.filter(pk=rater.pk).update(consented_at=timezone.now())
    return onward(batch, rater)


def submit(request: HttpRequest, batch: Batch, rater: Rater) -> HttpResponse:
    number = request.POST.get("page", "")
    is_number = number.isascii() and number.isdigit() and len(number) < 10
    page = dealing.find_page(batch, rater, int(number)) if is_number else None
    if number and not (page and page.number == int(number)):
        return notice(request, "unknown-page", status=400)
    if page and page.state != Assignment.State.SUBMITTED:
        answers = pages.read_answers(batch.question, page.items, request.POST)
        if len(answers) < len(page.items):
            shown = pages.shown_items(batch, page.items, answers)
            if any(item.answer is None for item in shown):
                return show(request, batch, page, shown, status=400)
        recording.record_page(batch, page, answers)
    return HttpResponseRedirect(request.path, status=303)


def show(
    request: HttpRequest,
    batch: Batch,
    page: dealing.Page,
    items: list[pages.ShownItem],
    status: int = 200,
) -> HttpResponse:
    context = {"question": batch.question, "items": items, "incomplete": status != 200}
    crowd = batch.study.spec.crowd
    can_finish = page.answered_before and (crowd.completion_code or crowd.completion_url)
    context |= {"page": page, "most": batch.most_per_rater, "can_finish": can_finish}
    return render(request, "rate/page.html", context, status=status)


def consent(request: HttpRequest, batch: Batch) -> HttpResponse:
    crowd = batch.study.spec.crowd
    page_seconds = batch.per_page * batch.seconds_per_item
    context = {
        "prompt": batch.question.prompt,
        "consent": batch.study.spec.consent,
        "per_page": min(batch.per_page, batch.size),
        "page_minutes": math.ceil(page_seconds / 60),
        "most_minutes": math.ceil(batch.most_per_rater * batch.seconds_per_item / 60),
        "hourly": crowd.hourly and money.show(money.cents(crowd.hourly), crowd.currency),
    }
    return render(request, "rate/consent.html", context)


def finish(request: HttpRequest, batch: Batch, rater: Rater) -> HttpResponse:
    crowd = batch.study.spec.crowd
    answered = rater.ratings.filter(assignment__batch=batch).count()
    reason = "stopped" if "finish" in request.GET else no_work(batch) or "done"
    if not answered:
        return notice(request, reason)
    onward_url = (crowd.completion_url or "").replace("{rater}", quote(rater.outside_id, safe=""))
    if onward_url and reason != Study.State.PAUSED:
        return HttpResponseRedirect(onward_url)
    return notice(request, reason, answered=answered, code=crowd.completion_code, url=onward_url)


def no_work(batch: Batch) -> str:
    """Why a newcomer could not start now. Empty if they could."""
    study = get_object_or_404(Study.ready(), pk=batch.study_id)
    if study.simulated or study.state != Study.State.LIVE:
        return Study.State.CLOSED if study.simulated else study.state
    if dealing.has_free_places(batch) or dealing.overdue(batch).exists():
        return ""
    return "held" if batch.assignments.filter(state=Assignment.State.OPEN).exists() else "done"


def notice(request: HttpRequest, reason: str, status: int = 200, **details: Any) -> HttpResponse:
    return render(request, "rate/notice.html", {"reason": reason, **details}, status=status)


def cookie_name(batch: Batch) -> str:
    return f"rater{batch.study_id}"


def onward(batch: Batch, rater: Rater) -> HttpResponse:
    response = HttpResponseRedirect(raters.personal_path(batch, rater), status=303)
    response.set_cookie(
        cookie_name(batch),
        rater.token,
        max_age=COOKIE_SECONDS,
        path="/rate/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
