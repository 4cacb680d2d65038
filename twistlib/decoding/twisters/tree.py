"""A language model that reads many branches of a text side by side.

All the branches for one prompt share one row of the key-value cache, and an attention mask shows
each token only its own past. So a prompt is stored once, and no cache is ever reordered.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import DynamicCache

from twistlib.errors import InputError
from twistlib.models import is_recurrent, takes
from twistlib.models.cache import keep_rows, with_room
from twistlib.text import shared_length

Slots = tuple[int, ...]  # the places in the cache that hold a branch's tokens, in order


class Branch(NamedTuple):
    """A branch after reading some tokens."""

    slots: Slots
    inner: float  # the log-probability of those tokens but the first
    next: np.ndarray  # the log-probability of each token that could follow


class Tree:
    """One tree of continuations for each prompt. `roots` are the prompts themselves."""

    def __init__(self, model: Any, prompts: list[list[int]], room: int) -> None:
        _check_supported(model)
        self.model = model
        shared = prompts[0][: shared_length(prompt[:-1] for prompt in prompts)]
        ids = torch.tensor([shared], device=model.device)
        cache = DynamicCache()
        model(input_ids=ids, cache=cache, use_cache=True)
        keep_rows(cache, [0] * len(prompts))
        self.cache, self.length = with_room(cache, room), len(shared)
        start = tuple(range(len(shared)))
        self.roots = [root for (root,) in self.grow([[(start, p[len(shared) :])] for p in prompts])]

    def grow(self, shoots: list[list[tuple[Slots, Sequence[int]]]]) -> list[list[Branch]]:
        """Add tokens to branches, in one pass of the model: a list of shoots for each tree."""
        width = max(sum(len(tokens) for _, tokens in tree) for tree in shoots)
        ids, positions = np.zeros((2, len(shoots), width), np.int64)
        visible = np.zeros((len(shoots), 1, width, self.length + width), bool)
        visible[..., 0] = True  # padding must attend to something
        grown: list[list[tuple[Slots, int, int]]] = [[] for _ in shoots]
        for row, tree in enumerate(shoots):
            column = 0
            for slots, tokens in tree:
                for token in tokens:
                    ids[row, column], positions[row, column] = token, len(slots)
                    slots = (*slots, self.length + column)
                    visible[row, 0, column, slots] = True
                    column += 1
                grown[row].append((slots, column - len(tokens), column - 1))
        scores = self._read(ids, positions, visible)
        inner = np.take_along_axis(scores[:, :-1], ids[:, 1:, None], 2)[..., 0]
        return [
            [Branch(slots, float(inner[row, a:b].sum()), scores[row, b]) for slots, a, b in tree]
            for row, tree in enumerate(grown)
        ]

    def keep(self, rows: list[int]) -> None:
        """Go on with these trees only."""
        keep_rows(self.cache, rows)

    def _read(self, ids: np.ndarray, positions: np.ndarray, visible: np.ndarray) -> np.ndarray:
        device, dtype = self.model.device, self.model.dtype
        mask = torch.zeros(visible.shape, dtype=dtype)
        mask.masked_fill_(torch.from_numpy(~visible), torch.finfo(dtype).min)
        logits = self.model(
            input_ids=torch.from_numpy(ids).to(device),
            position_ids=torch.from_numpy(positions).to(device),
            attention_mask=mask.to(device),
            cache=self.cache,
            use_cache=True,
        ).logits.float()
        self.length += ids.shape[1]
        return torch.log_softmax(logits, -1, out=logits).cpu().numpy()


def _check_supported(model: Any) -> None:
    """Branches can share a row only if attention is all that mixes tokens, by given positions."""
    fitting = takes(model, "position_ids") and takes(model, "cache")
    if is_recurrent(model) or not fitting or getattr(model.config, "alibi", False):
        raise InputError(
            f"the beam search cannot use {model.config.model_type}: it needs a plain transformer "
            "that takes position ids, such as GPT-2 or Llama. PACD takes any causal model"
        )
