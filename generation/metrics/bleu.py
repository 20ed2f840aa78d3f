"""BLEU (Papineni et al. 2002), by sacrebleu."""

from collections.abc import Sequence
from typing import Literal

from sacrebleu import BLEU

Recipe = Literal["standard", "chakrabarty2021"]


def as_in_the_paper(
    outputs: Sequence[str], references: Sequence[list[str]]
) -> tuple[list[str], list[list[str]]]:
    """Outputs are cut at their first full stop. So are references, if each input has just one."""
    if all(len(texts) == 1 for texts in references):
        references = [[texts[0].partition(".")[0]] for texts in references]
    return [output.partition(".")[0] for output in outputs], list(references)


def bleu(
    outputs: Sequence[str], references: Sequence[list[str]], order: int, recipe: Recipe
) -> tuple[float, list[float], str]:
    """Of the corpus and of each output, from 0 to 100, and sacrebleu's signature."""
    tokenize = "13a"
    if recipe == "chakrabarty2021":
        outputs, references = as_in_the_paper(outputs, references)
        tokenize = "none"
    corpus = BLEU(max_ngram_order=order, tokenize=tokenize, smooth_method="none", force=True)
    single = BLEU(max_ngram_order=order, tokenize=tokenize, effective_order=True)
    most = max(map(len, references))
    streams = [
        [texts[at] if at < len(texts) else None for texts in references] for at in range(most)
    ]
    value = corpus.corpus_score(outputs, streams).score  # type: ignore[arg-type]
    each = [single.sentence_score(*pair).score for pair in zip(outputs, references, strict=True)]
    return value, each, f"recipe:{recipe}|{corpus.get_signature()}"
