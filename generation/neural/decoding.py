"""The best continuations of prompts, each scored by the sum of its tokens' log-probabilities."""

from collections.abc import Sequence

import torch
import transformers

from generation.neural.loading import LanguageModel


def complete(
    model: LanguageModel, prompts: Sequence[str], beams: int, max_tokens: int
) -> list[dict[str, float]]:
    """For each prompt, its distinct continuations that are not empty, best first."""
    tokenizer = model.tokenizer
    # Replaced whole, because a checkpoint's own settings would fill in whatever is left unsaid.
    model.network.generation_config = transformers.GenerationConfig(
        num_beams=beams,
        num_return_sequences=beams,
        max_new_tokens=max_tokens,
        do_sample=False,
        length_penalty=0.0,
        early_stopping=False,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
        return_dict_in_generate=True,
        output_scores=True,
    )
    given = tokenizer(list(prompts), padding=True, padding_side="left", return_tensors="pt")
    with torch.inference_mode():
        found = model.network.eval().generate(**given.to(model.network.device))
    new_tokens = found.sequences[:, given["input_ids"].shape[1] :]
    texts = tokenizer.batch_decode(new_tokens, skip_special_tokens=True)
    results: list[dict[str, float]] = [{} for _ in prompts]
    for row, (text, score) in enumerate(zip(texts, found.sequences_scores.tolist(), strict=True)):
        if tidied := " ".join(text.replace("\0", " ").split()):
            results[row // beams].setdefault(tidied, score)
    return results
