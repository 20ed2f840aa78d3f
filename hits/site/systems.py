"""The systems: their list, each one's page, and uploading one."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from evalsite import staging, uploads, web
from evalsite.tables.grids import Grid
from evalsite.tables.reading import TableFile
from generation.dumping import dump_csv
from generation.formats.arguments import ending
from generation.formats.detection import open_candidates
from generation.importing import DataFile, import_system
from generation.kinds import KINDS
from generation.metrics import results
from generation.models import System
from hits.site import actions, jobs, making

SHOWN = 8
ROLES = [
    "subject",
    "predicate",
    "object",
    "score",
    "premise",
    "claim",
    "input",
    "output",
    "dataset",
]


def systems(request: HttpRequest) -> HttpResponse:
    user = web.researcher(request)
    context = {
        "systems": System.visible_to(user).defer("provenance").order_by("name"),
        "models": making.trained_models(user),
        "jobs": jobs.listed(jobs.own(user)),
    }
    return render(request, "systems/list.html", context)


def system(request: HttpRequest, name: str) -> HttpResponse:
    found = web.viewed(request, System, name)
    columns = KINDS[found.kind].columns
    rows = [list(row) for row in found.candidates.values_list(*columns)[:SHOWN]]
    metrics = results.stored([name])
    context = {
        "system": found,
        "sample": Grid([name.capitalize() for name in columns.values()], rows, len(columns)),
        "metrics": metrics.grids(),
        "notes": metrics.notes(),
        "provenance": json.dumps(found.provenance, indent=2, ensure_ascii=False),
        "manages": found.is_managed_by(web.researcher(request)),
    }
    return render(request, "systems/system.html", context)


def candidates(request: HttpRequest, name: str) -> StreamingHttpResponse:
    return web.download(f"{name}.csv", dump_csv(web.viewed(request, System, name)))


def act_on_system(request: HttpRequest, name: str, action: str) -> HttpResponse:
    kind = {"share": actions.Share, "delete": actions.DeleteSystem}.get(action)
    if not kind:
        raise Http404
    return actions.perform(request, kind, web.managed(request, System, name), "system")


class UploadForm(uploads.Remembering, web.Form):
    file = uploads.FilesField(
        help_text="CSV, TSV, JSON Lines or Excel, or a .hypo file together with its .source."
    )
    name = forms.CharField(
        required=False, label="Name of the system", help_text="Empty for the file's."
    )

    def add_roles(self, path: Path) -> list[tuple[Any, list[str]]]:
        """A field for each of the file's columns, with its first cells."""
        rows = [[cell[:60] for cell in row] for row in TableFile(path).first_rows()[:4]]
        choices = [("", "as it is"), *zip(ROLES, ROLES, strict=True)]
        self.fields["headless"] = forms.BooleanField(
            required=False, label="The first row is data, not a header"
        )
        found = []
        for at in range(min(30, max(map(len, rows), default=0))):
            field = forms.ChoiceField(choices=choices, required=False, label=f"Column {at + 1}")
            self.fields[f"column{at}"] = field
            found.append((self[f"column{at}"], [row[at] for row in rows if at < len(row)]))
        return found


def data_files(form: UploadForm, roles: list[str]) -> list[DataFile]:
    paths = form.paths()
    outputs = [path for path in paths if ending(path) != ".source"] or paths
    sources = [path for path in paths if path not in outputs]
    source = sources[0] if len(sources) == len(outputs) == 1 else None
    renames = any(roles) and not form.data.get("headless")
    return [DataFile(path, source=source, renames=renames) for path in outputs]


def preview(file: DataFile, roles: list[str]) -> tuple[str, Grid]:
    contents = open_candidates(file.path, roles, file.source, file.renames)
    places = [
        at
        for at, name in enumerate(("subject", "predicate", "object"), 1)
        if name in contents.kind.columns
    ]
    header = [*contents.kind.columns.values(), "score", *contents.metadata]
    rows = [
        [str(cell)[:200] for cell in (*(row[at] for at in places), *row[4:])]
        for row in islice(contents.records, SHOWN)
    ]
    return f"Read as {contents.kind.name}s ({contents.format})", Grid(header, rows, len(header))


def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(*web.posted(request))
    context: dict[str, Any] = {"form": form}
    if not form.is_valid():
        return render(request, "systems/upload.html", context)
    with form.blaming("file"):
        context["columns"] = form.add_roles(form.paths()[0])
        roles = [field.data if field.data in ROLES else "" for field, _ in context["columns"]]
        roles = roles if any(roles) and not request.FILES else []
        files = data_files(form, roles)
        context["title"], context["grid"] = preview(files[0], roles)
    if "store" in request.POST and not form.errors:
        name = form.cleaned_data["name"] or files[0].path.name.partition(".")[0]
        with form.blaming("name"):
            staging.check_free(System, name)
        if not form.errors:
            with form.blaming("file"):
                stored = import_system(name, files, roles)
                merged = f" Duplicates merged: {stored.provenance['duplicates']:,}."
                messages.success(request, f"Stored {stored.size:,} {stored.kind}s.{merged}")
                return redirect("system", name)
    return render(request, "systems/upload.html", context)
