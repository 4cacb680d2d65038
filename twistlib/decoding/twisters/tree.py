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
        # The position in its own text of the token in each slot.
        self.positions = np.tile(np.arange(len(shared)), (len(prompts), 1))
        start = tuple(range(len(shared)))
        self.roots = [root for (root,) in self.grow([[(start, p[len(shared) :])] for p in prompts])]

    def grow(self, additions: list[list[tuple[Slots, Sequence[int]]]]) -> list[list[Branch]]:
        """Add tokens to branches, in one pass. Each tree has a list of (branch, tokens)."""
        width = max(sum(len(tokens) for _, tokens in tree) for tree in additions)
        ids, positions = np.zeros((2, len(additions), width), np.int64)
        visible = np.zeros((len(additions), 1, width, self.length + width), bool)
        visible[..., 0] = True  # padding must attend to something
        grown: list[list[tuple[Slots, int, int]]] = [[] for _ in additions]
        for row, tree in enumerate(additions):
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
        self.positions = self.positions[rows]

    def _read(self, ids: np.ndarray, positions: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """The log-probabilities after each new token, which attends to the `visible` slots."""
        self.positions = np.hstack([self.positions, positions])
        self.length += ids.shape[1]
        model, config = self.model, self.model.config.get_text_config()
        inputs = {
            "input_ids": torch.from_numpy(ids).to(model.device),
            "position_ids": torch.from_numpy(positions).to(model.device),
            "attention_mask": self._mask(visible),
            "cache": self.cache,
            "use_cache": True,
        }
        if config.model_type == "gpt_neo":
            buffers = self._gpt_neo_masks(self._within(config.window_size, positions))
            logits = torch.func.functional_call(model, buffers, (), inputs).logits.float()
        else:
            window = getattr(config, "sliding_window", None)
            if window and positions.max() >= window:
                sliding = self._mask(visible & self._within(window, positions))
                masks = {"full_attention": inputs["attention_mask"], "sliding_attention": sliding}
                by_layer = getattr(config, "layer_types", None)
                inputs["attention_mask"] = masks if by_layer else sliding
            logits = model(**inputs).logits.float()
        return torch.log_softmax(logits, -1, out=logits).cpu().numpy()

    def _mask(self, visible: np.ndarray) -> torch.Tensor:
        """What to add to the attention scores, so that only the visible slots count."""
        mask = torch.zeros(visible.shape, dtype=self.model.dtype)
        mask.masked_fill_(torch.from_numpy(~visible), torch.finfo(mask.dtype).min)
        return mask.to(self.model.device)

    def _within(self, window: int, positions: np.ndarray) -> np.ndarray:
        """Which slots lie in each new token's sliding window, by their positions in the text."""
        return positions[:, None, :, None] - self.positions[:, None, None, :] < window

    def _gpt_neo_masks(self, within: np.ndarray) -> dict[str, torch.Tensor]:
        """Stand-ins for the masks that GPT-Neo keeps in its layers, which count slots as tokens."""
        local = torch.ones(len(within), 1, self.length, self.length, dtype=torch.bool)
        local[:, :, -within.shape[2] :] = torch.from_numpy(within)
        masks = {"local": local, "global": torch.ones_like(local[:1])}
        return {
            f"{name}.bias": masks[layer.attention_type].to(self.model.device)
            for name, layer in self.model.named_modules()
            if name.endswith(".attn.attention")
        }


def _check_supported(model: Any) -> None:
    """Branches can share a row only if attention is all that mixes tokens, by given positions."""
    fitting = takes(model, "position_ids") and takes(model, "cache")
    if is_recurrent(model) or not fitting or getattr(model.config, "alibi", False):
        raise InputError(
            f"the beam search cannot use {model.config.model_type}: it needs a plain transformer "
            "that takes position ids, such as GPT-2 or Llama. PACD takes any causal model"
        )
