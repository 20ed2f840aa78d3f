"""The numbers of each system on some of a batch's candidates, and the tests between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from hits.reports.judging import Judged
from hits.reports.shapes import Comparison, GroupResult, SystemResult
from hits.stats import intervals
from hits.stats.intervals import FAILED, Sample
from hits.stats.votes import Counts, Verdict
from hits.summaries import PoolSummary


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


@dataclass(frozen=True)
class Scorer:
    judged: Judged
    unexcluded: Judged | None

    def group(
        self, value: str, candidates: pl.DataFrame, pools: Sequence[PoolSummary], compare: bool
    ) -> GroupResult:
        parts = candidates.partition_by("system", as_dict=True)
        results = []
        samples: dict[str, Sample] = {}
        for name in self.judged.design.systems:
            if (own := parts.get((name,))) is not None:
                sizes = [pool.size for pool in pools if pool.system == name]
                result, sample = self.system(name, own, sum(sizes) if sizes else None)
                results.append(result)
                samples |= {name: sample} if sample and compare else {}
        return GroupResult(value, results, comparisons(samples))

    def verdicts(self, judged: Judged, items: Counts) -> Counts:
        found = np.full(len(items), Verdict.NEGATIVE)
        found[items != FAILED] = judged.verdicts[items[items != FAILED]]
        return found

    def system(
        self, name: str, candidates: pl.DataFrame, pool: int | None
    ) -> tuple[SystemResult, Sample | None]:
        judged = self.judged
        shown = candidates.filter(~pl.col("withdrawn"))
        has_sides = bool(judged.design.scale.positive)
        places = np.searchsorted(judged.numbers, shown["item"].fill_null(0).to_numpy())
        items = np.where(shown["item"].is_null().to_numpy(), FAILED, places)
        verdicts = self.verdicts(judged, items)
        positive, negative, undecided, incomplete = np.bincount(verdicts, minlength=4).tolist()
        done = verdicts != Verdict.INCOMPLETE
        complete = positive + negative + undecided
        sample = None
        if has_sides and complete:
            wins = verdicts[done] == Verdict.POSITIVE
            sample = Sample(items[done], wins, shown["input"].to_numpy()[done], judged.panel)
        rated = items[done & (items != FAILED)]
        leniency = sample.leniency if sample else None
        result = SystemResult(
            name=name,
            pool=pool,
            sampled=candidates.height,
            items=complete,
            positive=positive if has_sides else None,
            negative=negative if has_sides else None,
            undecided=undecided if has_sides else None,
            failed=int((items == FAILED).sum()),
            incomplete=incomplete,
            withdrawn=candidates.height - shown.height,
            precision=sample.precision if sample else None,
            ci=intervals.with_raters(sample) if sample else None,
            ci_items=intervals.wilson(positive, complete) if sample else None,
            undecided_share=undecided / complete if sample else None,
            precision_decided=ratio(positive, positive + negative) if sample else None,
            precision_dawid_skene=self.modelled_precision(rated, complete) if sample else None,
            precision_with_excluded=self.precision_with_excluded(items) if sample else None,
            effective_raters=1 / float(leniency.shares @ leniency.shares) if leniency else None,
            mean=self.mean(rated),
            **self.distribution(rated),
        )
        return result, sample

    def modelled_precision(self, rated: Counts, complete: int) -> float | None:
        chosen = self.judged.modelled
        return (
            None if chosen is None else ratio((chosen[rated] == Verdict.POSITIVE).sum(), complete)
        )

    def precision_with_excluded(self, items: Counts) -> float | None:
        if not self.unexcluded:
            return None
        verdicts = self.verdicts(self.unexcluded, items)
        return ratio((verdicts == Verdict.POSITIVE).sum(), (verdicts != Verdict.INCOMPLETE).sum())

    def mean(self, rated: Counts) -> float | None:
        scale = self.judged.design.scale
        if not scale.has_mean or not scale.numbers:
            return None
        often = self.judged.answers_on(rated)[self.judged.is_answer]
        return ratio(often @ np.array(scale.numbers), often.sum())

    def distribution(self, rated: Counts) -> dict[str, Any]:
        judged = self.judged
        values = self.judged.design.scale.values
        none, *won = np.bincount(judged.majorities[rated] + 1, minlength=len(values) + 1).tolist()
        wins = zip(values, won, judged.is_answer, strict=True)
        return {
            "answers": dict(zip(values, judged.answers_on(rated).tolist(), strict=True)),
            "majorities": {value: count for value, count, is_answer in wins if is_answer},
            "no_majority": none,
        }


def comparisons(samples: dict[str, Sample]) -> list[Comparison]:
    """With no correction yet."""
    found = []
    for first, second in combinations(samples, 2):
        test = intervals.difference(samples[first], samples[second])
        found.append(
            Comparison(first, second, test.value, test.ci, None, test.p, None, test.paired)
        )
    return found


def corrected(groups: Sequence[GroupResult], finished: bool) -> list[GroupResult]:
    """All of a batch's tests are one family. While ratings come in, nobody is shown a p-value."""
    raw = [test.p_uncorrected or 0 for group in groups for test in group.comparisons]
    adjusted = iter(intervals.holm(raw))

    def correct(test: Comparison) -> Comparison:
        p = next(adjusted)
        if not finished:
            return replace(test, p_uncorrected=None)
        return replace(test, p=p, significant=p < intervals.LEVEL)

    return [replace(group, comparisons=list(map(correct, group.comparisons))) for group in groups]
