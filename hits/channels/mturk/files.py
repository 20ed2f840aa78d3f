"""A study as a template and an input CSV, for sites that take those, and their results back.

Whoever runs such a site pays its raters, so none of this enters the ledger.
"""

import json
import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from django.template.loader import render_to_string

from evalsite.errors import InputError
from evalsite.tables.reading import TableFile
from evalsite.tables.writing import csv_text
from hits import launching, lifecycle, pages, pricing
from hits.channels import demand
from hits.channels.base import Channel
from hits.channels.mturk import collecting, questions, results
from hits.models import Batch, Posting, Study, Submission

PREFIX = "page-"  # or a spreadsheet would take some keys for numbers


class Files(Channel):
    def endpoint(self) -> str:
        return Study.BY_FILES


@dataclass(frozen=True)
class Upload:
    batch: Batch
    template: str
    input: str
    pages: int
    places: int
    reward: int


def uploads(study: Study) -> list[Upload]:
    """The pages that still lack ratings. From now on the study takes no other raters."""
    with study.locked():
        study.refresh_from_db(fields=["endpoint"])
        if study.spec.crowd.stop_when_decided or any(batch.quiz for batch in study.spec.batch):
            raise InputError("`stop_when_decided` and `quiz` need our own pages. Leave them out.")
        if study.endpoint != Study.BY_FILES:
            lifecycle.move(study, Study.State.LIVE, (Study.State.DRAFT,), "sent out as files")
            raters = study.spec.crowd.raters
            offers = [
                questions.offer(batch, size, raters)
                for batch in study.batches.all()
                for size in questions.page_sizes(batch, pricing.shown_items(batch))
            ]
            Posting.objects.bulk_create(launching.postings(offers), batch_size=500)
            study.endpoint = Study.BY_FILES
            study.save(update_fields=["endpoint"])
    return [found for batch in study.batches.all() if (found := upload(batch))]


def upload(batch: Batch) -> Upload | None:
    lacking = demand.shortfall(batch)
    crowd = batch.study.spec.crowd
    postings = [one for one in batch.postings.order_by("pk") if lacking.keys() & set(one.items)]
    if not postings:
        return None
    size = max(len(posting.items) for posting in postings)
    terms = {
        "per_page": size,
        "page_minutes": math.ceil(questions.seconds(batch, size) / 60),
        "hourly": crowd.hourly and batch.study.show(crowd.hourly_cents),
    }
    page = render_to_string("mturk/template.html", questions.context(batch) | terms)
    template = re.sub(r"@@(page|items)@@", r"${\1}", inert(page))
    rows = [(PREFIX + posting.key, items_cell(batch, posting)) for posting in postings]
    reward = max(posting.reward for posting in postings)
    text = csv_text([("page", "items"), *rows])
    return Upload(batch, template, text, len(rows), max(lacking.values()), reward)


def inert(html: str) -> str:
    """With nothing in it that the site would take for a placeholder."""
    return questions.plain(html).replace("${", "&#36;{")


def items_cell(batch: Batch, posting: Posting) -> str:
    items = pages.shown_items(batch, posting.items)
    return inert(render_to_string("rate/items.html", {"items": items})).strip()


def collect(study: Study, path: Path) -> Counter[str]:
    """Stores a results file whole or not at all. Counts its rows by what became of them."""
    needed = ["input.page", "workerid"]
    file = TableFile(path)
    table = file.with_header(set(needed).issubset)
    if not table:
        raise InputError(
            f"{path}: found no columns Input.page and WorkerId. Give the results of the files "
            "that `evalsite study csv` wrote. For any other ratings, use `evalsite analyze`."
        )
    postings = {
        PREFIX + posting.key: posting
        for batch in (study.batches.all() if study.endpoint == Study.BY_FILES else ())
        for posting in batch.postings.all()
    }
    found = []
    for line, row in results.rows(results.with_usual_status(table), needed):
        if not (posting := postings.get(row["input.page"].lower())):
            raise table.error(line, f"this page is not one that {study.name} sent out as a file.")
        if results.is_empty(row["workerid"]):
            raise table.error(line, "it has no WorkerId. Have raters log in to the site.")
        found.append((posting, as_work(posting.batch, row)))
    outcomes: Counter[str] = Counter()
    with study.locked():
        for posting, work in found:
            if not (new := collecting.take(posting, work)):
                outcomes["known already"] += 1
            elif new.finished:
                outcomes["stored"] += 1
            else:
                outcomes["rejected" if new.state == new.State.REJECTED else "malformed"] += 1
                new.delete()  # the file is their record, and a mended one may follow
    return outcomes


def as_work(batch: Batch, row: dict[str, str]) -> collecting.Work:
    values = {value.casefold(): value for value in batch.question.values}
    values = {f"{value}.0": value for value in values if value.isdecimal()} | values
    fields = {
        name.removeprefix("answer."): values.get(cell.casefold(), cell)
        for name, cell in row.items()
        if name.startswith("answer.")
        if cell.casefold() in values or cell.casefold() not in (*results.EMPTY, "false")
    }
    seconds = row.get("worktimeinseconds", "")
    return collecting.Work(
        "",  # a worker rates a page once, and sites number their assignments afresh
        row["workerid"],
        Submission.State.REJECTED if results.is_rejected(row) else Submission.State.APPROVED,
        float(seconds) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", seconds) else None,
        fields,
        json.dumps(fields),
    )
