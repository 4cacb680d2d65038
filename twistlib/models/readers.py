"""A model that remembers what it has read, for a batch of equally long texts."""

from typing import Any

import torch
from transformers import Cache
from transformers.modeling_outputs import BaseModelOutput

from twistlib.models import is_recurrent, padded, takes
from twistlib.models.cache import keep_rows, with_room
from twistlib.text import shared_length

_MOST_ROOM = 64  # tokens that the cache is given space for at a time


class Reader:
    """A causal model. One with no key-value cache reads each text again from its start."""

    def __init__(self, model: Any, room: int) -> None:
        self.model, self.room = model, min(room, _MOST_ROOM)
        self.cache: Cache | None = None
        self.texts: list[list[int]] = []  # what the cache holds
        self.options = {"logits_to_keep": 1} if takes(model, "logits_to_keep") else {}
        self.options["use_cache"] = takes(model, "cache")
        self.recurrent = is_recurrent(model)

    def read(self, texts: list[list[int]]) -> torch.Tensor:
        """The logits that follow the texts, which go on from those read before."""
        known = len(self.texts[0]) if self.texts else 0
        ids = torch.tensor([text[known:] for text in texts], device=self.model.device)
        past = {} if self.cache is None else {"cache": self.cache}
        # Given several tokens at once, Mamba's layers forget the state in their cache.
        for part in ids.split(1, dim=1) if past and self.recurrent else [ids]:
            output = self.model(**self._inputs(part), **past, **self.options)
        if isinstance(cache := output.get("cache"), Cache):
            self.cache, self.texts = with_room(cache, self.room), texts
        return output.logits[:, -1].float()

    def keep(self, places: list[int]) -> None:
        """Go on with these rows only; a row may be named several times."""
        if self.cache is not None:
            kept = [self.texts[place] for place in places]
            moves = (pair for pair in zip(self.texts, kept, strict=False) if pair[0] is not pair[1])
            alike = min(map(shared_length, moves), default=0)
            keep_rows(self.cache, places, alike)
            self.texts = kept

    def _inputs(self, ids: torch.Tensor) -> dict[str, Any]:
        return {"input_ids": ids}


class DecoderReader(Reader):
    """The decoder of an encoder-decoder, whose encoder has read a prompt for each row."""

    def __init__(self, model: Any, room: int, prompts: list[list[int]]) -> None:
        super().__init__(model, room)
        ids, self.mask = (part.to(model.device) for part in padded(prompts))
        self.states = model.get_encoder()(input_ids=ids, attention_mask=self.mask).last_hidden_state

    def keep(self, places: list[int]) -> None:
        super().keep(places)
        self.states, self.mask = self.states[places], self.mask[places]

    def _inputs(self, ids: torch.Tensor) -> dict[str, Any]:
        encoded = {"encoder_outputs": BaseModelOutput(self.states), "attention_mask": self.mask}
        return {"decoder_input_ids": ids, **encoded}
