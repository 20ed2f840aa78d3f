"""Logging in, a researcher's own account, and the administrator's list of them."""

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from evalsite import accounts, web
from evalsite.models import Job, Token


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        Job.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.", status=503, content_type="text/plain")
    return HttpResponse("ok", content_type="text/plain")


@login_not_required
@require_GET
def login_by_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := accounts.redeem(token):
        auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect("home" if user.is_superuser or user.has_usable_password() else "password")
    if not request.user.is_authenticated:
        messages.error(request, "That link has been used, or is too old. Ask for a new one.")
        return redirect("login")
    return redirect("home")


def password(request: HttpRequest) -> HttpResponse:
    user = web.researcher(request)
    kind = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = kind(user, *web.posted(request), label_suffix="")
    form.fields["new_password1"].help_text = "At least 10 characters, and not a common one."
    if form.is_valid():
        form.save()
        auth.update_session_auth_hash(request, user)
        messages.success(request, "Your password is set.")
        return redirect("home")
    title = f"Choose a password for {user.username}"
    return render(request, "form.html", {"form": form, "title": title, "button": "Set password"})


class Named(web.Form):
    name = forms.CharField(max_length=100)


def account(request: HttpRequest) -> HttpResponse:
    user, secret = web.researcher(request), None
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        Token.objects.filter(user=user, pk=revoked[:18]).delete()
        return redirect("account")
    if (form := Named(*web.posted(request))).is_valid():
        secret = accounts.new_token(user, form.cleaned_data["name"])
        form = Named()
    return render(request, "account.html", {"form": form, "secret": secret})


def people(request: HttpRequest) -> HttpResponse:
    if not web.researcher(request).is_superuser:
        raise PermissionDenied("Only an administrator manages accounts.")
    for button, allowed in (("allow", True), ("deny", False)):
        if name := request.POST.get(button):
            accounts.allow_spending(accounts.named(name), allowed)
            return redirect("people")
    form, link = Named(*web.posted(request)), None
    if form.is_valid():
        with form.blaming("name"):
            link = accounts.invite(form.cleaned_data["name"])
            form = Named()
    everyone = User.objects.order_by("username").prefetch_related("user_permissions")
    return render(request, "people.html", {"form": form, "link": link, "people": everyone})
