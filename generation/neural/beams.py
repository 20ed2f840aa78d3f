"""Beam search that finds what transformers' `generate` finds, while running far fewer rows.

A row is one beam of one prompt. A prompt starts as a single row, and keeps only the rows that can
still change its result.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from generation.neural import ranking, stepping
from generation.neural.loading import LanguageModel
from generation.neural.settings import Decoding


@dataclass(frozen=True)
class Output:
    score: float
    tokens: list[int]


def room(model: LanguageModel, prompt: Sequence[int], decoding: Decoding) -> int:
    """How many tokens may follow the prompt. 0 if it is too long for any."""
    if len(prompt) > model.window:
        return 0
    taken = len(model.opening) if model.encoder_decoder else len(prompt)
    allowed = decoding.max_tokens - taken * decoding.counts_prompt
    return max(0, min(allowed, model.window - taken))


class Finished:
    """Each prompt's best outputs so far."""

    def __init__(self, prompts: int, beams: int) -> None:
        self.outputs: list[list[Output]] = [[] for _ in range(prompts)]
        self.beams = beams

    def add(self, owners: Tensor, scores: Tensor, tokens: Tensor) -> None:
        for owner, score, row in zip(
            owners.tolist(), scores.tolist(), tokens.tolist(), strict=True
        ):
            outputs = self.outputs[owner]
            outputs.append(Output(score, row))
            outputs.sort(key=lambda output: -output.score)
            del outputs[self.beams :]

    def bars(self, exact: bool) -> list[float]:
        """For each prompt, the sum that a beam must beat to be worth another token.

        A sum can only fall, so one below the last of a full list has no way into it.
        """
        return [
            (outputs[-1].score if exact else math.inf) if len(outputs) == self.beams else -math.inf
            for outputs in self.outputs
        ]


def contenders(
    owners: Tensor, sums: Tensor, prompts: int, beams: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Each prompt's best extensions, best first: their sums, rows and columns in `sums`."""
    width = sums.shape[1]
    firsts = torch.searchsorted(owners, torch.arange(prompts, device=owners.device))
    table = sums.new_full((prompts, beams, width), -math.inf)
    table[owners, torch.arange(len(owners), device=owners.device) - firsts[owners]] = sums
    # Enough to leave `beams` even if every row's every end token is among them.
    best, places = table.flatten(1).topk(min(beams * width, beams * (width - beams + 1)))
    rows = (firsts[:, None] + places // width).clamp(max=len(owners) - 1)
    return best, rows, places % width


@torch.inference_mode()
def search(
    model: LanguageModel, prompts: Sequence[Sequence[int]], decoding: Decoding
) -> list[list[Output]]:
    """Each prompt's outputs, best first. Every prompt must leave `room`."""
    beams, opening = decoding.beams, len(model.opening)
    decoder = stepping.start(model, prompts)
    owners = torch.arange(len(prompts), device=model.network.device)
    ends = owners.new_tensor(model.ends)
    limits = owners.new_tensor([room(model, prompt, decoding) for prompt in prompts])
    history = owners.new_tensor(model.opening).expand(len(prompts), -1)
    sums = torch.zeros(len(prompts), device=owners.device)
    finished = Finished(len(prompts), beams)
    forced = max(0, opening - 1)  # adds nothing to a sum, but `generate` counts it in the length

    for length in range(1, int(limits.max()) + 1):
        gains, choices = ranking.likeliest(
            decoder.logits(), beams + len(ends), history, decoding.no_repeat
        )
        best, rows, columns = contenders(owners, sums[:, None] + gains, len(prompts), beams)
        tokens = choices[rows, columns]
        stops = torch.isin(tokens, ends) | (limits == length)[:, None]

        ending = (stops & best.isfinite())[:, :beams].nonzero(as_tuple=True)
        finished.add(
            ending[0],
            best[ending] / (length + forced) ** decoding.length_penalty,
            torch.cat([history[rows[ending], opening:], tokens[ending][:, None]], 1),
        )

        bars = best.new_tensor(finished.bars(exact=not decoding.length_penalty))
        going = ~stops & ((~stops).cumsum(1) <= beams) & (best > bars[:, None])
        if not going.any():
            break
        owners, sums = going.nonzero()[:, 0], best[going]
        history = torch.cat([history[rows[going]], tokens[going][:, None]], 1)
        decoder.extend(rows[going], tokens[going])
    return finished.outputs
