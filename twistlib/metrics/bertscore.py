"""BERTScore by the bert-score package, put right for transformers 5."""

import logging
from collections import defaultdict
from functools import lru_cache
from typing import Any

import pandas as pd
import torch
import transformers
from bert_score.utils import get_bert_embedding, greedy_cos_idf, model2layers

from twistlib.errors import InputError, check_choice
from twistlib.models import by_length, context_length, inference, loading
from twistlib.progress import progress

COLUMNS = ["bertscore_precision", "bertscore_recall", "bertscore_f1"]

_PART = 512  # pairs whose vectors are held at a time
_BATCH_TOKENS = 512

# A text's token vectors, mask and weights, each as a batch of one.
_Tokens = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


def bertscore(
    texts: list[str], references: list[str], model: str, dtype: str = "float32"
) -> pd.DataFrame:
    """Precision, recall and F1 of each text, without idf or rescaling. An empty text scores 0."""
    check_choice("dtype", dtype, ("float32", "bfloat16"))
    _warn_if_truncated([*texts, *references], _load(model, dtype)[1])
    rows = []
    for start in progress(range(0, len(texts), _PART), "BERTScore"):
        ours, theirs = (tuple(group[start : start + _PART]) for group in (texts, references))
        known = _embed(theirs, model, dtype)
        known = known | _embed(tuple(text for text in ours if text not in known), model, dtype)
        rows += [_match(known.get(a), known.get(b)) for a, b in zip(ours, theirs, strict=True)]
    return pd.DataFrame(rows, columns=COLUMNS, dtype=float)


def _warn_if_truncated(texts: list[str], tokenizer: Any) -> None:
    limit = tokenizer.model_max_length
    if cut := sum(len(tokenizer.encode(text.strip(), verbose=False)) > limit for text in texts):
        note = "%d texts are longer than the %d tokens that BERTScore reads, and are cut"
        logging.getLogger(__name__).warning(note, cut, limit)


def _match(text: _Tokens | None, reference: _Tokens | None) -> list[float]:
    if text is None or reference is None:
        return [0.0] * len(COLUMNS)
    return [float(value) for value in greedy_cos_idf(*map(torch.clone, (*reference, *text)))]


@lru_cache(maxsize=2)  # the references stay while one system after another is scored
def _embed(texts: tuple[str, ...], model: str, dtype: str) -> dict[str, _Tokens]:
    network, tokenizer = _load(model, dtype)
    weights = defaultdict(lambda: 1.0, {tokenizer.cls_token_id: 0.0, tokenizer.sep_token_id: 0.0})
    written = [text for text in dict.fromkeys(texts) if text.strip()]
    lengths = [len(tokenizer.encode(text, truncation=True)) for text in written]
    found = {}
    for places in by_length(lengths, _BATCH_TOKENS):
        batch = [written[place] for place in places]
        with inference(network):
            parts = get_bert_embedding(batch, network, tokenizer, weights, device=network.device)
        for row, (text, size) in enumerate(zip(batch, parts[1].sum(1), strict=True)):
            vectors, mask, idf = (part[row, None, :size].float().cpu() for part in parts)
            found[text] = vectors, mask, idf
    return found


@lru_cache(maxsize=1)
def _load(model: str, dtype: str) -> tuple[Any, Any]:
    """The encoder up to the layer that BERTScore's authors chose for it, and its tokenizer."""
    layers = model2layers.get(model) or model2layers.get(model.partition("/")[2])
    if not layers:
        raise InputError(f"bert-score names no layer for {model!r}; use FacebookAI/roberta-large")
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # or it lists the layers that we leave out
    try:
        with loading(model):
            network = transformers.AutoModel.from_pretrained(
                model, num_hidden_layers=layers, dtype=dtype, trust_remote_code=False
            )
            if network.config.is_encoder_decoder:
                network, options = network.get_encoder(), {}
            else:  # bert-score asks for the leading space in a way that transformers 5 ignores
                options = {"add_prefix_space": True}
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                model, trust_remote_code=False, **options
            )
    finally:
        transformers.logging.set_verbosity(verbosity)
    # Some tokenizers, such as BART's, name no limit, and bert-score truncates at it.
    tokenizer.model_max_length = min(tokenizer.model_max_length, context_length(network))
    return network.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer
