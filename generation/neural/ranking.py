"""Each beam's likeliest next tokens, in few passes over the vocabulary."""

import math

import torch
from torch import Tensor

BLOCK = 128
ROWS_AT_ONCE = 8  # their logits stay in a processor's cache from one pass to the next


def repeats(history: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """The rows and next tokens that would give a run of `size` tokens for the second time."""
    runs = history.unfold(1, size, 1)
    ending = history[:, None, history.shape[1] + 1 - size :]
    rows, starts = (runs[..., :-1] == ending).all(-1).nonzero(as_tuple=True)
    return rows, runs[rows, starts, -1]


def likeliest(logits: Tensor, count: int, history: Tensor, no_repeat: int) -> tuple[Tensor, Tensor]:
    """Each row's best log-probabilities, and their tokens. Overwrites `logits`."""
    logits = logits.float()
    stretch = len(logits) if logits.is_cuda else ROWS_AT_ONCE
    totals = torch.cat([rows.logsumexp(1, keepdim=True) for rows in logits.split(stretch)])
    if 0 < no_repeat <= history.shape[1]:
        logits[repeats(history, no_repeat)] = -math.inf
    values, tokens = top(logits, count)
    return values - totals, tokens


def top(logits: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Like `topk`. The best `count` values lie in the `count` blocks with the highest maxima."""
    rows, size = logits.shape
    whole = size // BLOCK * BLOCK
    if whole <= count * BLOCK:
        return logits.topk(min(count, size))
    blocks = logits[:, :whole].unflatten(1, (-1, BLOCK)).amax(2).topk(count).indices
    inside = (blocks[..., None] * BLOCK + torch.arange(BLOCK, device=logits.device)).flatten(1)
    rest = torch.arange(whole, size, device=logits.device).expand(rows, -1)
    tokens = torch.cat([inside, rest], 1)
    values, places = logits.gather(1, tokens).topk(count)
    return values, tokens.gather(1, places)
