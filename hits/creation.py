"""Stores a drafted study, whole or not at all."""

import json

from evalsite import database, staging
from hits import log, pricing
from hits.channels import channel_of
from hits.channels.base import Worded
from hits.drafting import BatchDraft, Draft
from hits.models import Item, Pick, Study

ITEM_COLUMNS = ["batch_id", "number", "turn", "text", "parts", "wanted", "expected"]
PICK_COLUMNS = ["batch_id", "system_id", "candidate_id", "item_id", "group", "rank", "input"]


def create_study(draft: Draft) -> Study:
    """Publishes nothing: the study is a draft until it is launched."""
    staging.check_free(Study, draft.study.name)
    offers = pricing.drafted_offers(draft)
    if not channel_of(draft.study).pays:  # else the launch refuses, once it knows the fees
        pricing.check_budget(draft.study, offers)
    with staging.building(draft.study):
        first_number = 1
        for drafted in draft.batches:
            store_batch(drafted, first_number)
            first_number += len(drafted.items) + len(drafted.checks)
        database.refresh_statistics(Item, Pick)
        log.record(draft.study, "Created the study.")
    return draft.study


def store_batch(drafted: BatchDraft, first_number: int) -> None:
    batch, study = drafted.batch, drafted.batch.study
    batch.next_turn = first_number + batch.size
    batch.save()
    kinds = [(batch.first_ratings, "")] * batch.size
    kinds += [(0, check.expected) for check in drafted.checks]
    worded: list[Worded] = [*drafted.items, *drafted.checks]
    items = (
        (batch.pk, number, number, item.text, item.parts and json.dumps(item.parts), *kind)
        for number, (item, kind) in enumerate(zip(worded, kinds, strict=True), first_number)
    )
    staging.write(study, Item, ITEM_COLUMNS, items)
    item_ids = list(batch.items.order_by("number").values_list("pk", flat=True)[: batch.size])
    store_picks(drafted, item_ids)


def store_picks(drafted: BatchDraft, item_ids: list[int], hidden: bool = True) -> None:
    """In short transactions while the study is hidden, and otherwise in the caller's."""
    batch = drafted.batch
    groups = [
        *zip(item_ids, (item.picks for item in drafted.items), strict=True),
        (None, drafted.failed),
    ]
    picks = (
        (batch.pk, pool.system.pk, member.id, item_id, pool.group, rank, member.cluster)
        for item_id, alike in groups
        for pool, member, rank in ((pick.pool, pick.member, pick.rank) for pick in alike)
    )
    if hidden:
        staging.write(batch.study, Pick, PICK_COLUMNS, picks)
    else:
        database.insert_rows(Pick, PICK_COLUMNS, picks)
