"""What a study will take: items, ratings, hours and cost."""

from collections.abc import Sequence

from evalsite.errors import InputError
from evalsite.tables.grids import Grid, as_text
from hits import money
from hits.models import Batch, Study
from hits.summaries import Summary


def ratings(batch: Batch) -> int:
    return batch.size * batch.study.spec.crowd.raters


def seconds(batch: Batch) -> float:
    return ratings(batch) * batch.seconds_per_item


def cost(batch: Batch) -> int:
    return money.wage(seconds(batch), money.cents(batch.study.spec.crowd.hourly))


def check_budget(study: Study, batches: Sequence[Batch]) -> None:
    crowd = study.spec.crowd
    total = sum(map(cost, batches))
    if crowd.budget is not None and total > money.cents(crowd.budget):
        raise InputError(
            f"The study would cost {money.show(total, crowd.currency)}, over its budget of "
            f"{money.show(money.cents(crowd.budget), crowd.currency)}. "
            "Raise `budget` or lower `sample`."
        )


def plan_text(study: Study, batches: Sequence[Batch]) -> str:
    crowd = study.spec.crowd

    def totals(name: str, included: Sequence[Batch]) -> list[str]:
        return [
            name,
            f"{sum(batch.size for batch in included):,}",
            f"{sum(map(ratings, included)):,}",
            f"{sum(map(seconds, included)) / 3600:,.1f}",
            money.show(sum(map(cost, included)), crowd.currency),
        ]

    rows = [totals(batch.name, [batch]) for batch in batches]
    rows += [totals("Total", batches)] if len(batches) > 1 else []
    return "\n\n".join(
        [
            f"Study {study.name}: {crowd.raters} raters an item, on the {crowd.channel} channel",
            *map(batch_text, batches),
            as_text(Grid(["Batch", "Items", "Ratings", "Hours", "Cost"], rows)),
            "\n".join(crowd_notes(study)),
        ]
    )


def batch_text(batch: Batch) -> str:
    summary, spec = Summary.model_validate(batch.sampling), batch.spec
    grouping = [spec.by.capitalize()] if spec.by else []
    rows = [
        [*[pool.group] * len(grouping), pool.system, f"{pool.size:,}", f"{pool.sampled:,}"]
        for pool in summary.pools
    ]
    grid = Grid([*grouping, "System", "Pool", "Sampled"], rows, len(grouping) + 1)
    notes = summary.overlap_note(batch.study.kind, spec.paired)
    notes += [
        f"The pool of {pool.system}{f' in {pool.group}' if pool.group else ''} is smaller than "
        f"the sample of {spec.sample:,}, so all {pool.size:,} are used."
        for pool in summary.pools
        if spec.sample and pool.size < spec.sample
    ]
    if summary.failed:
        notes.append(
            f"Failed candidates, which are not shown and count as negative: {summary.failed:,}."
        )
    if merged := sum(pool.sampled for pool in summary.pools) - summary.failed - batch.size:
        notes.append(f"Candidates that read the same as another, and share its item: {merged:,}.")
    if summary.borrowed:
        notes.append(
            f"The wording {batch.study.spec.wording} has no phrase for "
            f"{', '.join(summary.borrowed)}, so it takes {summary.fallback}'s."
        )
    examples = [f"  {' '.join(text.split())[:400]}" for text in summary.examples]
    title = f"{batch.name}: {batch.question.prompt}"
    return "\n".join([title, as_text(grid), *notes, "Raters will see, for example:", *examples])


def crowd_notes(study: Study) -> list[str]:
    crowd = study.spec.crowd
    notes = ["The consent page says that the work is unpaid."]
    if crowd.hourly:
        hourly = money.show(money.cents(crowd.hourly), crowd.currency)
        notes = [f"The consent page promises {hourly} an hour, which you pay outside evalsite."]
    if not study.spec.consent.contact:
        notes.append("It names no contact. Set `contact` under [consent].")
    return [*notes, identity_note(verified=crowd.invite_only)]


def identity_note(verified: bool) -> str:
    if verified:
        return "Raters are verified: each has a personal invitation."
    return "Raters are self-declared: an open link cannot prove that they are distinct people."
