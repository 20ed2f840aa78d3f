"""A participant's way in from Prolific, and back."""

import logging

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from evalsite.errors import InputError
from hits.channels import hosted, quiz
from hits.channels.prolific import sessions
from hits.models import Rater, Submission

logger = logging.getLogger(__name__)


@hosted.for_raters
def arrive(request: HttpRequest, key: str) -> HttpResponse:
    batch = hosted.batch_at(key, "prolific")
    batch.study.refresh_from_db(fields=["endpoint"])
    try:
        session = sessions.arrive(
            batch, *(request.GET.get(name, "") for name in sessions.PARAMETERS)
        )
    except InputError as error:
        logger.error("A participant's arrival could not be checked: %s", error)
        return hosted.notice(request, "no-answer", status=503)
    if not session:
        return hosted.notice(request, "unknown-session", status=403)
    return HttpResponseRedirect(reverse("session", args=[key, session.token]), status=303)


@hosted.for_raters
def rate(request: HttpRequest, key: str, token: str) -> HttpResponse:
    batch = hosted.batch_at(key, "prolific")
    known = Submission.objects.select_related("rater", "posting")
    session = get_object_or_404(known, token=token, posting__batch=batch)
    if not session.rater.consented_at:
        if request.method == "POST":
            Rater.objects.filter(pk=session.rater_id).update(consented_at=timezone.now())
            return HttpResponseRedirect(request.path, status=303)
        terms = {"reward": batch.study.show(session.posting.reward), "marketplace": "Prolific"}
        return hosted.consent(request, batch, minutes=batch.session_minutes, **terms)
    if quiz.has_failed(batch, session.rater):
        sessions.ask_to_return(session)
        return hosted.notice(request, "failed-quiz", panel="Prolific")
    if gate := quiz.gate(request, batch, session.rater):
        return gate
    sitting = hosted.Sitting(sessions.answered_before(batch, session), batch.session_items)
    if request.method == "POST":
        return hosted.submit(request, batch, session.rater, sitting)
    if page := sessions.next_page(batch, session):
        return hosted.show(request, batch, page, sitting)
    return finish(request, session)


def finish(request: HttpRequest, session: Submission) -> HttpResponse:
    from hits.channels.prolific.api import completion_url  # deferred: httpx

    answered = sessions.sent(session)
    code = sessions.code(session.posting)
    if not session.finished:
        return hosted.notice(request, "session-over", answered=answered)
    if answered:
        return HttpResponseRedirect(completion_url(code))
    return hosted.notice(
        request, "paid-anyway", code=code, url=completion_url(code), panel="Prolific"
    )
