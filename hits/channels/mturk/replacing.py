"""Buys again the ratings that were excluded, rejected, malformed or reported."""

from collections import Counter, defaultdict
from itertools import islice
from typing import TYPE_CHECKING

from hits import launching, ledger
from hits.channels import demand
from hits.channels.mturk import fees, questions
from hits.models import Batch, Item, Posting

if TYPE_CHECKING:
    from hits.channels.mturk.channel import MTurk


def retire(channel: "MTurk") -> None:
    """A published page cannot be edited, so one that shows a withdrawn item is taken down."""
    withdrawn = Item.objects.filter(batch__study=channel.study, withdrawn=True)
    if ids := set(withdrawn.values_list("pk", flat=True)):
        for posting in channel.postings().filter(retired=False):
            if ids.intersection(posting.items):
                Posting.objects.filter(pk=posting.pk).update(retired=True)


def replace(channel: "MTurk") -> list[int]:
    """Reserves what is lacking, as far as the budget goes. Returns the postings that grew."""
    grown = []
    with channel.study.locked():
        states = channel.states()
        for batch in channel.study.batches.all() if channel.is_live() else ():
            lacking = Counter(demand.shortfall(batch))
            postings = list(batch.postings.order_by("pk"))
            for posting in postings:
                coming = ledger.open_places(posting, states[posting.pk])
                lacking.subtract(dict.fromkeys(posting.items, coming))
            grown += [posting.pk for posting in postings if extend(channel, posting, lacking)]
            add_hits(channel, batch, +lacking)
    return grown


def extend(channel: "MTurk", posting: Posting, lacking: Counter[int]) -> bool:
    """The same HIT is best, because MTurk keeps its earlier workers out of it."""
    more = max(lacking[item] for item in posting.items)
    if posting.places < fees.LARGE_HIT:
        more = min(more, fees.LARGE_HIT - 1 - posting.places)
    if more < 1 or posting.retired or posting.ended:
        return False
    lacking.subtract(dict.fromkeys(posting.items, more))
    if not posting.remote_id:  # its size must not change while its creation is in doubt
        return False
    try:
        places = posting.places + more
        ledger.add_places(channel.study, posting, places, posting.cost(places))
    except ledger.BudgetError:
        channel.lacking += posting.cost(more)
        return False
    return True


def add_hits(channel: "MTurk", batch: Batch, lacking: Counter[int]) -> None:
    alike = defaultdict(list)
    for item in Item.objects.in_bulk(list(lacking)).values():
        alike[lacking[item.pk]].append(item)
    for places, items in alike.items():
        ids = iter([item.pk for item in items])
        for size in questions.page_sizes(batch, items):
            offer = questions.offer(batch, size, places)
            posting = launching.posting(offer, list(islice(ids, size)))
            try:
                ledger.add_postings(channel.study, [posting])
            except ledger.BudgetError:
                channel.lacking += posting.price
