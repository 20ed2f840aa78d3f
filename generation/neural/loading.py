"""Loads a model from a folder or the hub: safetensors only, and never the model's own code."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import torch
import transformers

from evalsite.errors import InputError


@dataclass(frozen=True)
class LanguageModel:
    network: Any
    tokenizer: Any

    @property
    def revision(self) -> str | None:
        return getattr(self.network.config, "_commit_hash", None)

    @property
    def max_tokens(self) -> int:
        return getattr(self.network.config, "max_position_embeddings", None) or 512


def load(source: str) -> LanguageModel:
    """On CUDA when there is one."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        if config.is_encoder_decoder:
            raise InputError(f"'{source}' is an encoder-decoder model. Choose a GPT-2-style one.")
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        network: Any = transformers.AutoModelForCausalLM.from_pretrained(
            source, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load the model '{source}': {str(error).splitlines()[0]} "
            "Name a model that you trained, a folder with safetensors weights, or a hub id."
        ) from error
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return LanguageModel(network.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer)


def library_versions() -> dict[str, str]:
    return {package: version(package) for package in ("torch", "transformers")}
