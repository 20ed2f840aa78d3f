"""Runs a model's own `forward` a token at a time. A prompt is read once, however many beams."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutput

from generation.neural.loading import LanguageModel


def padded(model: LanguageModel, prompts: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """The prompts' tokens and their attention mask."""
    rows = [torch.tensor(prompt) for prompt in prompts]
    side = "right" if model.encoder_decoder else "left"
    tokens = pad_sequence(rows, batch_first=True, padding_value=-1, padding_side=side)
    tokens = tokens.to(model.network.device)
    mask = tokens >= 0
    return tokens.where(mask, model.tokenizer.pad_token_id), mask.long()


class DecoderOnly:
    def __init__(self, model: LanguageModel, prompts: Sequence[Sequence[int]]) -> None:
        self.network = model.network
        self.unread, self.mask = padded(model, prompts)
        self.cache: Any = None

    def logits(self) -> Tensor:
        positions = (self.mask.cumsum(1) - 1).clamp(min=0)[:, -self.unread.shape[1] :]
        output = self.network(
            input_ids=self.unread,
            attention_mask=self.mask,
            position_ids=positions,
            cache=self.cache,
            use_cache=True,
            logits_to_keep=1,
        )
        self.cache = output.cache
        return output.logits[:, -1]  # type: ignore[no-any-return]

    def extend(self, parents: Tensor, tokens: Tensor) -> None:
        """Row n becomes row `parents[n]` followed by `tokens[n]`."""
        self.cache.reorder_cache(parents)
        self.mask = torch.nn.functional.pad(self.mask[parents], (0, 1), value=1)
        self.unread = tokens[:, None]


class EncoderDecoder:
    def __init__(self, model: LanguageModel, prompts: Sequence[Sequence[int]]) -> None:
        self.network = model.network
        tokens, self.mask = padded(model, prompts)
        self.encoded = self.network.get_encoder()(tokens, attention_mask=self.mask)[0]
        self.unread = tokens.new_tensor(model.opening).expand(len(prompts), -1)
        self.owners = torch.arange(len(prompts), device=tokens.device)
        self.cache: Any = None

    def logits(self) -> Tensor:
        output = self.network(
            encoder_outputs=BaseModelOutput(last_hidden_state=self.encoded),
            attention_mask=self.mask,
            decoder_input_ids=self.unread,
            cache=self.cache,
            use_cache=True,
        )
        self.cache = output.cache
        return output.logits[:, -1]  # type: ignore[no-any-return]

    def extend(self, parents: Tensor, tokens: Tensor) -> None:
        self.cache.self_attention_cache.reorder_cache(parents)
        # A prompt's beams all see the same input, so swapping them changes none of this.
        if not torch.equal(self.owners[parents], self.owners):
            self.cache.cross_attention_cache.reorder_cache(parents)
            self.owners, self.mask = self.owners[parents], self.mask[parents]
            self.encoded = self.encoded[parents]
        self.unread = tokens[:, None]


def start(model: LanguageModel, prompts: Sequence[Sequence[int]]) -> DecoderOnly | EncoderDecoder:
    return (EncoderDecoder if model.encoder_decoder else DecoderOnly)(model, prompts)
