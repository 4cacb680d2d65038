"""Running a model: its mode, its context, and tokens to and from it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from inspect import signature
from typing import Any

import torch

from twistlib.errors import InputError
from twistlib.models.kernels import fast_products


@contextmanager
def inference(model: Any, kernels: AbstractContextManager[Any] | None = None) -> Iterator[None]:
    """Run a model without dropout or gradients, and leave it as it was found."""
    was_training = model.training
    model.eval()
    try:
        with torch.inference_mode(), kernels or fast_products(model.device):
            yield
    finally:
        model.train(was_training)


def check_causal(model: Any) -> None:
    """Refuse an encoder-decoder."""
    if model.config.is_encoder_decoder:
        raise InputError(f"{model.name_or_path} is an encoder-decoder; use a causal model")


def takes(model: Any, argument: str) -> bool:
    """Whether the model's forward pass names this argument. Most swallow any other in silence."""
    base = model.get_base_model() if hasattr(model, "get_base_model") else model  # under LoRA
    return argument in signature(base.forward).parameters


def is_recurrent(model: Any) -> bool:
    """Whether any layer carries a state from token to token in place of attention, as in Mamba."""
    layers = getattr(model.config.get_text_config(), "layer_types", None) or ()
    return bool(set(layers) - {"full_attention", "sliding_attention"})


def context_length(model: Any) -> int:
    """How many tokens the model can attend to."""
    return getattr(model.config, "max_position_embeddings", None) or 10**9


def plain_ids(tokenizer: Any, text: str) -> list[int]:
    """A text's token ids, with nothing added. A special token's name in it is mere characters."""
    return tokenizer.encode(
        text, add_special_tokens=False, split_special_tokens=True, verbose=False
    )


def decoded(tokenizer: Any, rows: Iterable[list[int]]) -> list[str]:
    """What a model wrote, as texts."""
    return [tokenizer.decode(row, skip_special_tokens=True).strip() for row in rows]


def by_length(lengths: Sequence[int], max_tokens: int) -> list[list[int]]:
    """The places of rows in batches of similar length, each within `max_tokens` when padded."""
    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lambda place: -lengths[place]):
        if not batches or (len(batches[-1]) + 1) * lengths[batches[-1][0]] > max_tokens:
            batches.append([])
        batches[-1].append(place)
    return batches


def padded(rows: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    """Rows of token ids as one tensor, and the mask of what is not padding."""
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, -1)
    return ids.clamp(min=0), (ids >= 0).long()
