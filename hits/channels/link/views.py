"""The way in by a link, and the way out."""

from urllib.parse import quote

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils import timezone

from evalsite.errors import InputError
from hits import dealing
from hits.channels import hosted, quiz
from hits.channels.link import crowding, raters
from hits.models import Assignment, Batch, Rater, Study

COOKIE_SECONDS = 365 * 24 * 3600


@hosted.for_raters
def enter(request: HttpRequest, key: str) -> HttpResponse:
    batch = hosted.batch_at(key, "link")
    study = batch.study
    try:
        outside_id = raters.check_id(request.GET.get("rater", ""))
    except InputError:
        return hosted.notice(request, "bad-id", status=400)
    cookie = request.COOKIES.get(cookie_name(batch), "")
    rater = raters.returning(study, outside_id, cookie)
    # Typing an invited rater's name must not hand over their personal link.
    if rater and rater.origin != Rater.Origin.SELF_DECLARED and rater.token != cookie:
        return hosted.notice(request, "invite-only", status=403)
    if rater:
        return onward(batch, rater)
    if study.spec.crowd.invite_only:
        return hosted.notice(request, "invite-only", status=403)
    source = crowding.source(request, study)
    if reason := no_work(batch, source):
        return hosted.notice(request, reason)
    if request.method == "POST" and crowding.is_flooding(study, source):
        return hosted.notice(request, "flood", status=429)
    if request.method == "POST":
        return onward(batch, raters.admit(study, outside_id, source))
    return hosted.consent(request, batch)


@hosted.for_raters
def rate(request: HttpRequest, key: str, token: str) -> HttpResponse:
    batch = hosted.batch_at(key, "link")
    rater = raters.by_token(batch.study, token)
    if not rater:
        raise Http404
    if not rater.consented_at:
        return first_visit(request, batch, rater)
    if quiz.has_failed(batch, rater):
        return hosted.notice(request, "failed-quiz")
    if gate := quiz.gate(request, batch, rater):
        return gate
    crowd = batch.study.spec.crowd
    can_finish = bool(crowd.completion_code or crowd.completion_url)
    sitting = hosted.Sitting(0, batch.most_per_rater, can_finish)
    if request.method == "POST":
        return hosted.submit(request, batch, rater, sitting)
    if "finish" not in request.GET and (page := next_page(batch, rater)):
        return hosted.show(request, batch, page, sitting)
    return finish(request, batch, rater)


def next_page(batch: Batch, rater: Rater) -> dealing.Page | None:
    return dealing.deal(batch, rater) or crowding.deal_hoarded(batch, rater)


def first_visit(request: HttpRequest, batch: Batch, rater: Rater) -> HttpResponse:
    if reason := no_work(batch):
        return hosted.notice(request, reason)
    if request.method == "GET":
        return hosted.consent(request, batch)
    Rater.objects.filter(pk=rater.pk).update(consented_at=timezone.now())
    return onward(batch, rater)


def finish(request: HttpRequest, batch: Batch, rater: Rater) -> HttpResponse:
    crowd = batch.study.spec.crowd
    answered = rater.ratings.filter(assignment__batch=batch).count()
    reason = "stopped" if "finish" in request.GET else no_work(batch) or "done"
    if not answered:
        return hosted.notice(request, reason)
    onward_url = (crowd.completion_url or "").replace("{rater}", quote(rater.outside_id, safe=""))
    if onward_url and reason != Study.State.PAUSED:
        return HttpResponseRedirect(onward_url)
    return hosted.notice(
        request, reason, answered=answered, code=crowd.completion_code, url=onward_url
    )


def no_work(batch: Batch, source: str = "") -> str:
    """Why a newcomer could not start now. Empty if they could."""
    study = get_object_or_404(Study.ready(), pk=batch.study_id)
    if study.endpoint:  # its pages went out as files
        return Study.State.CLOSED
    if study.simulated or study.state != Study.State.LIVE:
        return Study.State.CLOSED if study.simulated else study.state
    if dealing.has_free_places(batch) or dealing.overdue(batch).exists():
        return ""
    if crowding.hoarded(batch, source):
        return ""
    return "held" if batch.assignments.filter(state=Assignment.State.OPEN).exists() else "done"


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
