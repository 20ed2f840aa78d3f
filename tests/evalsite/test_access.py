import logging
import re
from urllib.parse import urlsplit

from django.test import Client
from django.urls import get_resolver

from evalsite import accounts
from evalsite.middleware import HideLinks
from tests.factories import live_batch


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        path = prefix + str(entry.pattern)
        yield from routes(entry, path) if hasattr(entry, "url_patterns") else [path]


def test_only_rating_links_and_health_answer_without_a_login(db, client):
    live_batch(name="secret")
    private = [route for route in routes(get_resolver()) if not re.match("rate/|health", route)]
    assert len(private) > 5
    for route in private:
        path = "/" + re.sub("<.*?>", "secret", route.replace("<format>", "json"))
        response = client.get(path, follow=True)
        assert response.status_code == 403, path
        assert b"secret" not in response.content
    assert client.get("/health").content == b"ok"


def test_a_login_link_works_once(db):
    path = urlsplit(accounts.login_link(accounts.administrator())).path
    assert Client().get(path, follow=True).status_code == 200
    assert Client().get(path, follow=True).status_code == 403
    assert not accounts.administrator().has_usable_password()


def test_logs_hold_no_links():
    record = logging.makeLogRecord({"msg": "Error: %s", "args": ("/rate/abc/def/",)})
    HideLinks().filter(record)
    assert record.getMessage() == "Error: /rate/…"
