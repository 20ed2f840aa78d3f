"""Marks the outcome of all pairwise tests in one column (Piepho 2004)."""

from collections.abc import Iterable, Sequence
from string import ascii_letters


def letters(ranked: Sequence[str], different: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Two names share a letter unless they differ. Empty if that takes too many letters."""
    groups = {frozenset(ranked)}
    for one, other in different:
        split = {
            part
            for group in groups
            for part in ((group - {one}, group - {other}) if {one, other} <= group else (group,))
        }
        groups = {group for group in split if not any(group < larger for larger in split)}
        if len(groups) > len(ascii_letters):
            return {}
    ordered = sorted(groups, key=lambda group: sorted(map(ranked.index, group)))
    marked = list(zip(ascii_letters, ordered, strict=False))
    return {name: "".join(mark for mark, group in marked if name in group) for name in ranked}
