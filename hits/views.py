"""The researcher's pages. The login middleware guards them all."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from hits import status
from hits.channels.link.raters import open_link
from hits.exporting import export_csv
from hits.models import Study
from hits.reports import tables
from hits.reports.formats import FORMATS
from hits.reports.results import study_report


def home(request: HttpRequest) -> HttpResponse:
    studies = Study.ready().order_by("-created_at").prefetch_related("batches")
    rows = [(study, list(map(status.batch_status, study.batches.all()))) for study in studies]
    return render(request, "home.html", {"studies": rows})


def results(request: HttpRequest, name: str) -> HttpResponse:
    study = get_object_or_404(Study.ready(), name=name)
    report = study_report(study)
    crowd = study.spec.crowd
    is_open = study.state == Study.State.LIVE and crowd.channel == "link" and not crowd.invite_only
    context = {
        "study": study,
        "report": report,
        "batches": [(batch, tables.section(report, batch)) for batch in report.batches],
        "links": [(batch.name, open_link(batch)) for batch in study.batches.all() if is_open],
        "reported": status.reported_items(study),
        "money": status.money_status(study) if crowd.channel != "link" else None,
        "formats": FORMATS,
    }
    return render(request, "results.html", context)


def download_report(request: HttpRequest, name: str, format: str) -> StreamingHttpResponse:
    if format not in FORMATS:
        raise Http404
    report = study_report(get_object_or_404(Study.ready(), name=name))
    return download(f"{name}.{FORMATS[format].extension}", [FORMATS[format].write(report)])


def download_ratings(request: HttpRequest, name: str) -> StreamingHttpResponse:
    return download(f"{name}-ratings.csv", export_csv(get_object_or_404(Study.ready(), name=name)))


def download(filename: str, chunks: Iterable[str | bytes]) -> StreamingHttpResponse:
    kind = "text/csv" if filename.endswith(".csv") else "text/plain"
    response = StreamingHttpResponse(chunks, content_type=f"{kind}; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response
