"""Each item's likeliest answer, given each rater's own errors (Dawid and Skene 1979)."""

import numpy as np
from scipy import sparse

from hits.stats.votes import Counts, tally

ROUNDS = (15, 100)
WORK = 40_000_000  # ratings times answers times rounds, within those bounds
TOLERANCE = 1e-5
SMOOTHING = 0.01


def likeliest(item: Counts, rater: Counts, answer: Counts, shape: tuple[int, int]) -> Counts:
    """By expectation maximisation from the votes' shares. -1 for an item with no rating."""
    votes, options = tally(item, answer, shape), shape[1]
    rated = votes.any(axis=1)
    columns = (int(rater.max()) + 1) * options
    said = sparse.csr_array(
        (np.ones(len(item)), (item, rater * options + answer)), (shape[0], columns)
    )
    said = said[np.flatnonzero(rated)]
    belief = votes[rated] / votes[rated].sum(axis=1, keepdims=True)
    for _ in range(int(np.clip(WORK // (len(item) * options), *ROUNDS))):
        errors = (said.T @ belief).reshape(-1, options, options) + SMOOTHING
        errors /= errors.sum(axis=1, keepdims=True)
        odds = said @ np.log(errors).reshape(-1, options) + np.log(belief.mean(axis=0) + 1e-12)
        odds = np.exp(odds - odds.max(axis=1, keepdims=True))
        before, belief = belief, odds / odds.sum(axis=1, keepdims=True)
        if np.abs(belief - before).mean() < TOLERANCE:
            break
    found = np.full(shape[0], -1)
    found[rated] = belief.argmax(axis=1)
    return found
