"""The pages that answer without a login, apart from rating."""

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from evalsite import accounts
from evalsite.models import Job


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        Job.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.", status=503, content_type="text/plain")
    return HttpResponse("ok", content_type="text/plain")


@login_not_required
def login_help(request: HttpRequest) -> HttpResponse:
    return render(request, "login.html", status=403)


@login_not_required
@require_GET
def login_by_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := accounts.redeem(token):
        auth.login(request, user)
    elif not request.user.is_authenticated:
        return render(request, "login.html", {"spent": True}, status=403)
    return redirect("home")
