"""The three kinds of candidate, and how each fills the same three columns."""

from dataclasses import dataclass
from hashlib import blake2b


@dataclass(frozen=True)
class Kind:
    name: str
    columns: dict[str, str]
    """The name in files of each `Candidate` field that this kind uses."""
    labels: tuple[str, ...]
    """What raters see above the parts of an item. The part at `judged` is the one they rate."""
    judged: int


ASSERTION = Kind(
    "assertion", {"subject": "subject", "predicate": "predicate", "object": "object"}, ("",), 0
)
PREMISE = Kind(
    "premise",
    {"subject": "premise", "predicate": "claim", "object": "output"},
    ("Reason", "Implicit premise", "Claim"),
    1,
)
TEXT = Kind("text", {"subject": "input", "object": "output"}, ("Input", "Output"), 1)
KINDS = {kind.name: kind for kind in (ASSERTION, PREMISE, TEXT)}


def stable_hash(*parts: object) -> int:
    """A signed 64-bit hash that is the same on every machine. Stored data depends on it."""
    digest = blake2b("\0".join(map(str, parts)).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def topic(kind: Kind, dataset: str, subject: str, predicate: str) -> int:
    """What `top` ranks within: an assertion's subject, or else the whole input in its data set."""
    if kind is ASSERTION:
        return subject_topic(subject)
    return stable_hash(dataset, subject.casefold(), predicate.casefold())


def subject_topic(subject: str) -> int:
    return stable_hash(subject.casefold())
