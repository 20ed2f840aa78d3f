"""Language models small enough to build in a test, so that nothing is downloaded."""

import tokenizers
import torch
import transformers

TEXT = "dog cat bird can bark purr fly AtLocation CapableOf house garden tree [GEN] And since ."


def tiny_tokenizer():
    inner = tokenizers.ByteLevelBPETokenizer()
    inner.train_from_iterator(
        [f"{TEXT} {TEXT}"] * 5, 400, special_tokens=["</s>"], show_progress=False
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=inner._tokenizer, eos_token="</s>")


def save_tiny_model(family, folder):
    torch.manual_seed(0)
    tokenizer = tiny_tokenizer()
    config = transformers.GPT2Config(
        vocab_size=len(tokenizer),
        n_positions=64,
        n_embd=32,
        n_layer=2,
        n_head=2,
        bos_token_id=0,
        eos_token_id=0,
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
