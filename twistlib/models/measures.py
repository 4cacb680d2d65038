"""What a model says of a text: its embedding, and its perplexity."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from twistlib.errors import InputError
from twistlib.models.opening import ModelSource, load, load_encoder
from twistlib.models.running import (
    by_length,
    check_causal,
    context_length,
    inference,
    padded,
    plain_ids,
)
from twistlib.progress import progress

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def _padded_batches(
    rows: list[list[int]], max_tokens: int, device: torch.device, label: str
) -> Iterator[tuple[list[int], torch.Tensor, torch.Tensor]]:
    """Rows of similar length together, padded on the right: their places, ids and mask."""
    for places in progress(by_length([len(row) for row in rows], max_tokens), label):
        ids, mask = padded([rows[place] for place in places])
        yield places, ids.to(device), mask.to(device)


def embed(texts: Sequence[str], model: str = ENCODER) -> np.ndarray:
    """Unit-length sentence embeddings: the mean of a sentence-transformers model's last layer.

    A text too long for the encoder is read in pieces, and the mean is over all of its tokens.
    """
    encoder, tokenizer = load_encoder(model)
    sums = torch.zeros(len(texts), encoder.config.hidden_size)
    if not len(texts):
        return sums.numpy()
    room = min(tokenizer.model_max_length, context_length(encoder))
    pieces = tokenizer(
        list(texts), truncation=True, max_length=room, return_overflowing_tokens=True
    )
    owners = torch.tensor(pieces.overflow_to_sample_mapping)
    with inference(encoder):
        for places, ids, mask in _padded_batches(
            pieces.input_ids, 2048, encoder.device, "embedding"
        ):
            states = encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
            sums.index_add_(0, owners[places], (states * mask[..., None]).sum(1).cpu())
    return torch.nn.functional.normalize(sums).numpy()


def perplexity(texts: Sequence[str], model: ModelSource) -> np.ndarray:
    """Each text's perplexity after an end-of-text token; NaN for an empty text."""
    network, tokenizer = load(model)
    check_causal(network)
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    rows = [[start, *plain_ids(tokenizer, text)] for text in texts]
    for number, row in enumerate(rows, 1):
        if len(row) > context_length(network):
            raise InputError(f"text {number} has {len(row)} tokens, more than the model can read")
    values = np.empty(len(rows))
    with inference(network):
        for places, ids, mask in _padded_batches(rows, 1024, network.device, "perplexity"):
            logits = network(input_ids=ids, attention_mask=mask, use_cache=False).logits.float()
            chosen = logits[:, :-1].log_softmax(-1).gather(-1, ids[:, 1:, None])[..., 0]
            loss = -(chosen * mask[:, 1:]).sum(1) / mask[:, 1:].sum(1)
            values[places] = loss.exp().cpu().numpy()
    return values
