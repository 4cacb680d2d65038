"""An instruction model on this machine, through transformers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import torch

from twistlib.errors import InputError, check_at_least
from twistlib.lister.prompts import Request
from twistlib.lister.replies import Reply
from twistlib.lister.writers.base import Sampling, Save
from twistlib.progress import progress
lazy from twistlib.decoding.topics import topic_seed
lazy from twistlib.models import context_length, load
lazy from twistlib.models.sampling import sample_nucleus
lazy from twistlib.models.token_loop import STOP, decode

LOCAL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


@dataclass
class LocalWriter(Sampling):
    """Sample from `model`: a hub name, a folder or a loaded model, with a chat template.

    Each reply draws on `seed` and its request alone, so a resumed run writes the same.
    """

    model: Any = LOCAL_MODEL  # as for `load`; naming its type here would import torch
    seed: int = 0
    batch_size: int = 32

    def __post_init__(self) -> None:
        super().__post_init__()
        check_at_least(0, seed=self.seed)
        check_at_least(1, batch_size=self.batch_size, max_tokens=self.max_tokens)

    def __call__(self, requests: Sequence[Request], save: Save) -> None:
        by_length = sorted(requests, key=lambda request: len(str(request.messages)))
        for start in progress(range(0, len(requests), self.batch_size), "writing"):
            save(self._write(by_length[start : start + self.batch_size]))

    def _write(self, requests: Sequence[Request]) -> list[Reply]:
        network, tokenizer = load(self.model)
        name = network.name_or_path
        if not tokenizer.chat_template:
            raise InputError(f"{name} has no chat template; use one such as {LOCAL_MODEL}")
        chats = [request.messages for request in requests]
        prompts = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, tokenizer_kwargs={"verbose": False}
        )["input_ids"]
        limits = [min(self.max_tokens, context_length(network) - len(ids)) for ids in prompts]
        if min(limits) < 1:
            longest = requests[limits.index(min(limits))].id
            raise InputError(f"the request {longest} is longer than {name} can read")
        ends = {tokenizer.eos_token_id, *np.ravel(network.generation_config.eos_token_id)}
        rngs = [np.random.default_rng(topic_seed(request.id, self.seed)) for request in requests]

        def choose(logits: torch.Tensor, rows: list[int], written: list[list[int]]) -> list[int]:
            if self.temperature:
                probabilities = (logits / self.temperature).softmax(-1)
                tokens = sample_nucleus(probabilities, 1, [rngs[row] for row in rows])
            else:
                tokens = logits.argmax(-1)
            return [
                STOP if token in ends or len(own) == limits[row] else token
                for token, row, own in zip(tokens.tolist(), rows, written, strict=True)
            ]

        written = decode(network, prompts, choose, max(limits), len(prompts))
        return [
            Reply(
                request.id,
                tokenizer.decode(tokens, skip_special_tokens=True),
                name,
                "stop" if len(tokens) < limit else "length",
            )
            for request, tokens, limit in zip(requests, written, limits, strict=True)
        ]
