"""Keeps pages to themselves: out of caches, logs and other hosts' reach."""

import logging
import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from evalsite import uploads

POLICY = "default-src 'self'; base-uri 'none'; object-src 'none'"

Handler = Callable[[HttpRequest], HttpResponse]


def private_pages(get_response: Handler) -> Handler:
    def add_headers(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > uploads.MAX_BYTES:
            message = (
                f"An upload may hold {uploads.MAX_BYTES >> 20} MB. Gzip it, or use the command."
            )
            return HttpResponse(message, status=413, content_type="text/plain")
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response["Cache-Control"] = "no-store"
        response["X-Robots-Tag"] = "noindex"
        return response

    return add_headers


class HideLinks(logging.Filter):
    """Rating and login links are credentials, and Django logs the path of a failed request."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg = re.sub(r"/(rate|login)/\S+", r"/\1/…", record.getMessage())
        record.args = None
        return True
