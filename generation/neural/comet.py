"""COMET (Bosselut et al. 2019): a model that completes `subject predicate [GEN]` with an object."""

PREDICATES = (
    *("AtLocation", "CapableOf", "Causes", "Desires", "HasA", "HasPrerequisite", "HasProperty"),
    *("HasSubevent", "MadeOf", "MotivatedByGoal", "PartOf", "UsedFor", "ReceivesAction"),
)
"""The 13 of Nguyen and Razniewski 2022."""


def prompt(subject: str, predicate: str) -> str:
    return f"{subject} {predicate} [GEN]"
