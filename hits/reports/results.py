"""A study's numbers, as docs/numbers.md defines them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from hits import planning
from hits.exporting import counted_ratings
from hits.models import Batch, Rater, Study
from hits.questions import Question
from hits.reports.shapes import BatchResult, GroupResult, Report, SystemResult
from hits.stats import agreement, votes
from hits.stats.intervals import wilson
from hits.summaries import PoolSummary, Summary

Outcomes = dict[tuple[str, str], Counter[str]]
"""For each system and group, how many sampled candidates ended each way."""


def study_report(study: Study) -> Report:
    batches = [batch_result(batch) for batch in study.batches.all()]
    study.refresh_from_db()  # read last, so that no simulated rating can go unlabelled
    unverified = study.raters.filter(origin=Rater.Origin.SELF_DECLARED, ratings__isnull=False)
    verified = study.raters.filter(ratings__isnull=False).exists() and not unverified.exists()
    crowd = study.spec.crowd
    verified = not study.simulated and (verified or crowd.invite_only or crowd.channel != "link")
    notes = [planning.identity_note(study, verified)]
    if study.simulated:
        notes = ["These ratings are simulated. They say nothing about the systems."]
    if incomplete := sum(batch.incomplete for batch in batches):
        notes.insert(0, f"The study is unfinished. Items that lack ratings: {incomplete:,}.")
    return Report(
        study=study.name,
        state=study.state,
        simulated=study.simulated,
        finished=not incomplete,
        raters_per_item=study.spec.crowd.raters,
        raters_verified=verified,
        batches=batches,
        notes=notes,
    )


def batch_result(batch: Batch) -> BatchResult:
    question, spec = batch.question, batch.spec
    summary = Summary.model_validate(batch.sampling)
    item_ids = np.array(sorted(batch.items.filter(withdrawn=False).values_list("pk", flat=True)))
    ratings = list(counted_ratings(batch).values_list("item", "rater", "answer"))
    column = {value: index for index, value in enumerate(question.values)}
    counts = votes.tally(
        np.searchsorted(item_ids, [item for item, _, _ in ratings]),
        np.array([column[answer] for _, _, answer in ratings], dtype=np.int64),
        (len(item_ids), len(column)),
    )
    sides = np.array([option.side for option in question.option])
    positive, negative = (counts[:, sides == side].sum(axis=1) for side in ("positive", "negative"))
    verdicts = votes.verdicts(positive, negative, counts.sum(axis=1), batch.study.spec.crowd.raters)
    outcomes = tally_picks(batch, dict(zip(item_ids.tolist(), verdicts.tolist(), strict=True)))
    answered, folded = counts[:, sides != "abstention"], np.column_stack([positive, negative])
    groups = dict.fromkeys(pool.group for pool in summary.pools) if spec.by else {}
    notes = summary.overlap_note(batch.study.kind, spec.paired)
    if withdrawn := batch.size - len(item_ids):
        notes.append(f"Withdrawn items, which enter no number: {withdrawn:,}.")
    names = batch.study.spec.systems
    return BatchResult(
        name=batch.name,
        question=question.name,
        positive_label=question.positive,
        negative_label=question.negative,
        top=spec.top,
        items=len(item_ids),
        incomplete=int((verdicts == votes.Verdict.INCOMPLETE).sum()),
        ratings=len(ratings),
        raters=len({rater for _, rater, _ in ratings}),
        alpha=alphas(question, answered, folded),
        agreement={
            "nominal": agreement.percent_agreement(answered),
            "binary": agreement.percent_agreement(folded),
        },
        systems=system_results(names, summary.pools, outcomes),
        by=spec.by,
        groups=[
            GroupResult(
                group,
                system_results(names, [p for p in summary.pools if p.group == group], outcomes),
            )
            for group in groups
        ],
        subjects=summary.subjects,
        shared_subjects=summary.shared_subjects,
        notes=notes,
    )


def tally_picks(batch: Batch, verdicts: dict[int, int]) -> Outcomes:
    names: dict[int | None, str] = {int(verdict): verdict.name.lower() for verdict in votes.Verdict}
    outcomes: Outcomes = defaultdict(Counter)
    for system, group, item in batch.picks.values_list("system__name", "group", "item"):
        outcome = "failed" if item is None else names.get(verdicts.get(item), "withdrawn")
        outcomes[system, group][outcome] += 1
    return outcomes


def alphas(
    question: Question, answered: votes.Counts, folded: votes.Counts
) -> dict[str, agreement.Alpha]:
    found = {"nominal": agreement.alpha(answered, "nominal")}
    if question.ordered:
        found["ordinal"] = agreement.alpha(answered, "ordinal")
        found["interval"] = agreement.alpha(answered, "interval", question.scale())
    return found | {"binary": agreement.alpha(folded, "nominal")}


def system_results(
    names: Sequence[str], pools: Sequence[PoolSummary], outcomes: Outcomes
) -> list[SystemResult]:
    return [
        system_result(
            name,
            sum(pool.size for pool in own),
            sum((outcomes[name, pool.group] for pool in own), Counter()),
        )
        for name in names
        if (own := [pool for pool in pools if pool.system == name])
    ]


def system_result(name: str, pool: int, ended: Counter[str]) -> SystemResult:
    positive, negative = ended["positive"], ended["negative"] + ended["failed"]
    complete = positive + negative + ended["undecided"]
    return SystemResult(
        name=name,
        pool=pool,
        sampled=ended.total(),
        items=complete,
        positive=positive,
        negative=negative,
        undecided=ended["undecided"],
        failed=ended["failed"],
        incomplete=ended["incomplete"],
        withdrawn=ended["withdrawn"],
        precision=positive / complete if complete else None,
        ci=wilson(positive, complete) if complete else None,
        undecided_share=ended["undecided"] / complete if complete else None,
        precision_decided=positive / (positive + negative) if positive + negative else None,
    )
