"""From texts to batches of tokens, and the loss on their targets."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch

from twistlib.errors import InputError
from twistlib.models import LanguageModel, by_length, context_length, inference, padded, plain_ids
from twistlib.models.tasks import INPUTS, TEXT
from twistlib.models.tuned import encode, prompt
from twistlib.text import one_line
from twistlib.training.settings import Settings

IGNORED = -100  # the label that PyTorch's loss passes over

_BATCH_TOKENS = 1024  # scored at a time
_JITTER = 0.03  # lengths this close may swap places, so that groups differ between epochs

log = logging.getLogger(__name__)


class Example(NamedTuple):
    """Token ids. The target closes with the end-of-text token, unless more should follow."""

    source: list[int]
    target: list[int]

    @property
    def length(self) -> int:
        return len(self.source) + len(self.target)


def encode_pairs(lm: LanguageModel, pairs: pd.DataFrame, settings: Settings) -> list[Example]:
    """Each row's prompt and twister, cut to the settings' lengths; or each text's blocks."""
    if lm.tokenizer.eos_token_id is None:
        raise InputError("this model's tokenizer has no end-of-text token, so it could never stop")
    if settings.task == TEXT:
        return _blocks(lm, list(pairs[TEXT]), settings.max_target_tokens)
    texts = zip(pairs[INPUTS[settings.task]], pairs.twister, strict=True)
    whole = [
        _example(lm, prompt(settings.task, text), one_line(twister)) for text, twister in texts
    ]
    examples = [
        Example(source[: settings.max_source_tokens], target[: settings.max_target_tokens])
        for source, target in whole
    ]
    if cut := sum(before != after for before, after in zip(whole, examples, strict=True)):
        log.warning(
            "%d of %d rows are cut to max_source_tokens (%d) or max_target_tokens (%d)",
            *(cut, len(examples), settings.max_source_tokens, settings.max_target_tokens),
        )
    if lm.model.config.is_encoder_decoder:  # each half has a context of its own
        longest = max((len(half) for example in examples for half in example), default=0)
    else:
        longest = max((example.length for example in examples), default=0)
    if longest > (context := context_length(lm.model)):
        raise InputError(
            f"a row has {longest} tokens, but the model reads {context}; "
            "lower max_source_tokens or max_target_tokens"
        )
    return examples


def _example(lm: LanguageModel, question: str, twister: str) -> Example:
    source, end = encode(lm, question), lm.tokenizer.eos_token_id
    if lm.model.config.is_encoder_decoder:
        target = encode(lm, twister)
    else:  # encoded apart, the space between them would be another token for some tokenizers
        target = encode(lm, f"{question} {twister}")[len(source) :]
    return Example(source, target if target[-1:] == [end] else [*target, end])


def _blocks(lm: LanguageModel, texts: list[str], size: int) -> list[Example]:
    """Each text in even blocks of at most `size` tokens, so that every token is a target once.

    A block's source is the token before it. An end-of-text token closes each text.
    """
    if lm.model.config.is_encoder_decoder:
        raise InputError("plain text needs a causal model, and this one is an encoder-decoder")
    start, end = lm.tokenizer.bos_token_id, lm.tokenizer.eos_token_id
    blocks = []
    for text in texts:
        ids = [end if start is None else start, *plain_ids(lm.tokenizer, text.strip()), end]
        targets = len(ids) - 1
        count = ceil(targets / size)
        edges = [targets * place // count for place in range(count + 1)]
        blocks += [Example([ids[low]], ids[low + 1 : high + 1]) for low, high in pairwise(edges)]
    if max(len(block.target) for block in blocks) > (context := context_length(lm.model)):
        raise InputError(f"the model reads {context} tokens; lower max_target_tokens to that")
    return blocks


def collate(examples: Sequence[Example], config: Any) -> dict[str, torch.Tensor]:
    """A model's inputs, and in `labels` the token that should follow at each place of a target."""
    if config.is_encoder_decoder:
        ids, mask = padded([source for source, _ in examples])
        read = padded([[config.decoder_start_token_id, *target[:-1]] for _, target in examples])[0]
        labels, known = padded([target for _, target in examples])
        inputs = {"input_ids": ids, "attention_mask": mask, "decoder_input_ids": read}
    else:  # no token sees the padding to its right, so there is no need for a mask
        ids, known = padded([source + target for source, target in examples])
        known *= torch.arange(ids.shape[1]) >= torch.tensor([[len(one.source)] for one in examples])
        inputs, labels, known = {"input_ids": ids[:, :-1]}, ids[:, 1:], known[:, 1:]
        inputs["attention_mask"] = torch.ones_like(labels)
    return inputs | {"labels": labels.masked_fill(known == 0, IGNORED)}


def token_losses(model: Any, head: torch.nn.Module, batch: dict[str, Any]) -> torch.Tensor:
    """The loss of every target token of a batch, row after row.

    The `head`, which scores the whole vocabulary, is spared the prompts and the padding.
    """
    inputs = {name: value for name, value in batch.items() if name != "labels"}
    scored = batch["labels"] != IGNORED
    with head.register_forward_pre_hook(lambda _, states: (states[0][scored][None],)):
        logits = model(**inputs, use_cache=False).logits.squeeze(0)
    return torch.nn.functional.cross_entropy(
        logits.float(), batch["labels"][scored], reduction="none"
    )


def target_losses(lm: LanguageModel, pairs: pd.DataFrame, task: str) -> pd.DataFrame:
    """How well a model predicts each whole twister from its prompt: `loss` a token, `tokens`."""
    examples = encode_pairs(lm, pairs, Settings(task, max_target_tokens=512))
    model, counts = lm.model, [len(example.target) for example in examples]
    means = np.empty(len(examples))
    with inference(model):
        for places in by_length([example.length for example in examples], _BATCH_TOKENS):
            batch = collate([examples[place] for place in places], model.config)
            batch = {name: value.to(model.device) for name, value in batch.items()}
            losses = token_losses(model, model.get_output_embeddings(), batch)
            means[places] = [row.mean().item() for row in losses.split([counts[p] for p in places])]
    return pd.DataFrame({"loss": means, "tokens": counts}, pairs.index)


class SimilarLengths(torch.utils.data.Sampler[int]):
    """An order in which each `group` of rows is of about one length, so that little is padded.

    Groups are drawn anew for each epoch, and shuffled. transformers' own grouping runs from long
    to short, and would leave a checkpoint fresh from the shortest rows. The longest group comes
    first, so that a lack of memory shows at once.
    """

    def __init__(
        self, examples: Sequence[Example], group: int, seed: int, epoch: Callable[[], int]
    ) -> None:
        self.lengths = np.array([example.length for example in examples])
        self.group, self.seed, self.epoch = group, seed, epoch

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        rng = np.random.default_rng([self.seed, self.epoch()])
        order = np.argsort(-self.lengths * rng.uniform(1 - _JITTER, 1 + _JITTER, len(self)))
        whole = len(self) // self.group * self.group
        groups = order[:whole].reshape(-1, self.group)  # a view, which is shuffled in place
        rng.shuffle(groups[1:])
        return iter(order.tolist())
