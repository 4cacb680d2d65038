"""Running a model: its mode, its context, and tokens to and from it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from inspect import signature
from typing import Any

import torch

from twistlib.errors import InputError
from twistlib.models.kernels import fast_products

# What configs call the length of the context.
_CONTEXT_NAMES = (
    "max_position_embeddings",
    "max_seq_len",
    "max_sequence_length",
    "seq_length",
    "model_max_length",
    "max_target_positions",
)
_UNLIMITED = 10**9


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
    """How many tokens the model can attend to; a huge number if its config sets no limit."""
    config = model.config if model.config.is_encoder_decoder else model.config.get_text_config()
    limits = (getattr(config, name, None) for name in _CONTEXT_NAMES)
    return next(filter(None, limits), _UNLIMITED)


def end_tokens(model: Any, tokenizer: Any) -> list[int]:
    """Every token that ends a text: the tokenizer's, and those of the model's generation config."""
    listed = getattr(getattr(model, "generation_config", None), "eos_token_id", None)
    tokens = listed if isinstance(listed, list | tuple) else [listed]
    return sorted({tokenizer.eos_token_id, *tokens} - {None})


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
