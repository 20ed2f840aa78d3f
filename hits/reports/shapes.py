"""A report. Its JSON form is these classes, field for field."""

from dataclasses import dataclass

from hits.stats.agreement import Alpha


@dataclass(frozen=True)
class SystemResult:
    name: str
    pool: int
    sampled: int
    items: int
    """Complete sampled candidates: the sum of the next three."""
    positive: int
    negative: int
    undecided: int
    failed: int
    """Also counted in `negative`."""
    incomplete: int
    withdrawn: int
    precision: float | None
    ci: tuple[float, float] | None
    undecided_share: float | None
    precision_decided: float | None


@dataclass(frozen=True)
class GroupResult:
    value: str
    systems: list[SystemResult]


@dataclass(frozen=True)
class BatchResult:
    name: str
    question: str
    positive_label: str
    negative_label: str
    top: int | None
    items: int
    incomplete: int
    ratings: int
    raters: int
    alpha: dict[str, Alpha]
    agreement: dict[str, float | None]
    systems: list[SystemResult]
    by: str | None
    groups: list[GroupResult]
    subjects: dict[str, int]
    shared_subjects: int
    notes: list[str]


@dataclass(frozen=True)
class Report:
    study: str
    state: str
    simulated: bool
    finished: bool
    raters_per_item: int
    raters_verified: bool
    batches: list[BatchResult]
    notes: list[str]
