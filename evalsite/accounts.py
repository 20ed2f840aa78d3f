"""The administrator, who has no password and logs in by one-time links."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core import signing
from django.urls import reverse
from django.utils import timezone

from evalsite import home

LINK_LIFE = timedelta(days=1)
SALT = "evalsite.login"


def administrator() -> User:
    defaults = {"is_superuser": True, "is_staff": True, "password": make_password(None)}
    return User.objects.get_or_create(username="admin", defaults=defaults)[0]


def login_link(user: User) -> str:
    last_login = user.last_login.isoformat() if user.last_login else None
    token = signing.dumps([user.pk, last_login], salt=SALT)
    return home.address() + reverse("login-link", args=[token])


def redeem(token: str) -> User | None:
    """The link's user, once: a link names the last login, and using it changes that."""
    try:
        user_id, last_login = signing.loads(token, salt=SALT, max_age=LINK_LIFE)
    except signing.BadSignature:
        return None
    unspent = User.objects.filter(pk=user_id, last_login=last_login, is_active=True)
    return User.objects.get(pk=user_id) if unspent.update(last_login=timezone.now()) else None
