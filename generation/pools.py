"""A system's pool: the candidates that pass a study's filters and a batch's `top`."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from evalsite.database import chunks
from generation.kinds import stable_hash
from generation.models import Candidate, System

TOPICS_PER_QUERY = 500


class Member(NamedTuple):
    id: int
    topic: int
    dataset: str
    subject: str
    predicate: str
    object: str
    score: float | None
    position: int

    @property
    def input(self) -> tuple[int, str, str]:
        """What pairs it with another system's candidate."""
        return self.topic, self.dataset, self.predicate.casefold()

    @property
    def cluster(self) -> int:
        """Its input as one number. A text without an input is like only its own copies."""
        return stable_hash(*self.input) if self.subject else stable_hash(self.object or self.id)

    def lot(self, *salt: Any) -> int:
        """A seeded draw that depends on its content, not on where it stood in a file."""
        return stable_hash(*salt, self.dataset, self.subject, self.predicate, self.object)


def standing(member: Member, seed: int = 1) -> tuple[bool, float, int]:
    """Sorts the best first."""
    merit = member.position if member.score is None else -member.score
    return member.score is None, merit, member.lot(seed)


@dataclass(frozen=True)
class Pool:
    """Only counts are read up front. Candidates are read for the topics that are drawn."""

    system: System
    candidates: QuerySet[Candidate]
    by: str | None
    group: str
    counts: dict[int, int]
    """Candidates per topic, before `top`."""
    top: int | None
    seed: int

    @property
    def sizes(self) -> dict[int, int]:
        top = self.top
        return {topic: min(n, top) for topic, n in self.counts.items()} if top else self.counts

    def within(self, topics: Collection[int]) -> "Pool":
        return replace(self, counts={t: n for t, n in self.counts.items() if t in topics})

    def ranked(self, topics: Iterable[int]) -> Iterator[list[Member]]:
        """Each topic's members, best first."""
        for chunk in chunks(topics, TOPICS_PER_QUERY):
            members = defaultdict(list)
            rows = self.candidates.filter(topic__in=chunk)
            for *fields, cell in rows.values_list(*Member._fields, group_field(self.by)):
                if group_of(cell, self.by) == self.group:
                    members[fields[1]].append(Member(*fields))
            for topic in chunk:
                yield sorted(members[topic], key=partial(standing, seed=self.seed))[: self.top]

    def inputs(self) -> set[tuple[int, str, str]]:
        cut = {topic for topic, n in self.counts.items() if self.top and n > self.top}
        found = {member.input for members in self.ranked(cut) for member in members}
        rows = self.candidates.values_list("topic", "dataset", "predicate", group_field(self.by))
        return found | {
            (topic, dataset, predicate.casefold())
            for topic, dataset, predicate, cell in rows.distinct()
            if topic in self.counts and topic not in cut and group_of(cell, self.by) == self.group
        }


def group_field(by: str | None) -> str:
    # Metadata is read whole, because the two databases disagree on keys such as "2020".
    return {None: "system_id", "dataset": "dataset"}.get(by, "metadata")


def group_of(cell: Any, by: str | None) -> str:
    return "" if by is None else str(cell if by == "dataset" else (cell or {}).get(by, ""))


def pools_of(
    system: System,
    predicates: Collection[str] | None,
    by: str | None,
    top: int | None,
    seed: int,
    failed: bool = True,
) -> list[Pool]:
    """One pool for each value of `by`. `predicates` are in lower case."""
    candidates = system.candidates.all() if failed else system.candidates.exclude(object="")
    if predicates is not None:
        spelled = [name for name in system.predicates if name.casefold() in predicates]
        candidates = candidates.filter(predicate__in=spelled)
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    tallies = candidates.values_list(group_field(by), "topic").annotate(count=Count("*"))
    for cell, topic, count in tallies:
        counts[group_of(cell, by)][topic] += count
    return [Pool(system, candidates, by, group, counts[group], top, seed) for group in counts]
