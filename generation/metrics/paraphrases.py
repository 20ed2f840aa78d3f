"""Objects that say again what a better one in their list said, by their embeddings."""

import heapq
from collections import defaultdict

import numpy as np

from generation.kinds import stable_hash
from generation.metrics.recall import Embedder
from generation.models import System
from generation.pools import pools_of

SUBJECTS = 100
PER_LIST = 100
THRESHOLD = 0.8
EXAMPLES = 10


def paraphrases(system: System, embed: Embedder) -> tuple[float, list[list[str]]]:
    """Their share among the assertions of a seeded sample of subjects, and some examples."""
    [pool] = pools_of(system, None, None, None, seed=1, failed=False)
    lists = defaultdict(list)
    for members in pool.ranked(heapq.nsmallest(SUBJECTS, pool.counts, stable_hash)):
        for member in members:
            lists[member.subject, member.predicate].append(member.object)
    texts = list(dict.fromkeys(text for objects in lists.values() for text in objects[:PER_LIST]))
    vectors = dict(zip(texts, embed(texts), strict=True))
    found, total = [], 0
    for key, objects in lists.items():
        own = np.array([vectors[text] for text in objects[:PER_LIST]])
        cosines, total = np.tril(own @ own.T, -1), total + len(own)
        for row in np.flatnonzero(cosines.max(axis=1) >= THRESHOLD):
            found.append([*key, objects[cosines[row].argmax()], objects[row]])
    return len(found) / total, found[:: max(1, len(found) // EXAMPLES)][:EXAMPLES]
