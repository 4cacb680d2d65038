"""A key-value cache that grows in place."""

from typing import Any

import torch
from transformers import Cache
from transformers.cache_utils import DynamicLayer


class _PreallocatedLayer(DynamicLayer):
    """transformers copies a layer's whole cache at each step; this one writes into spare room."""

    def __init__(self, layer: Any, room: int) -> None:
        vars(self).update(vars(layer))
        self.room = room
        self.buffers: list[torch.Tensor] = []

    def update(self, key_states: Any, value_states: Any, *args: Any, **kwargs: Any) -> Any:
        old: list[Any] = [self.keys, self.values]
        start, end = old[0].shape[2], old[0].shape[2] + key_states.shape[2]
        moved = not self.buffers or self.buffers[0].data_ptr() != old[0].data_ptr()
        if moved or end > self.buffers[0].shape[2]:
            self.buffers = [x.new_empty(*x.shape[:2], end + self.room, x.shape[3]) for x in old]
            for buffer, states in zip(self.buffers, old, strict=True):
                buffer[:, :, :start] = states
        for buffer, states in zip(self.buffers, (key_states, value_states), strict=True):
            buffer[:, :, start:end] = states
        self.keys, self.values = (buffer[:, :, :end] for buffer in self.buffers)
        return self.keys, self.values

    def reorder_cache(self, beam_idx: torch.LongTensor, alike: int = 0) -> None:
        """Copy only the rows that change their place, unless there are to be more rows."""
        if not self.buffers or len(beam_idx) > len(self.buffers[0]):
            return super().reorder_cache(beam_idx)
        moved = (beam_idx != torch.arange(len(beam_idx))).nonzero()[:, 0]
        old: list[Any] = [self.keys, self.values]
        for states in old:
            states[moved, :, alike:] = states[beam_idx[moved], :, alike:]
        self.keys, self.values = (states[: len(beam_idx)] for states in old)
        self.buffers = [buffer[: len(beam_idx)] for buffer in self.buffers]


def with_room(cache: Cache, room: int) -> Cache:
    """Give a filled cache's ordinary layers space for `room` more tokens. Other kinds stay."""
    for place, layer in enumerate(_layers(cache)):
        if type(layer) is DynamicLayer:
            cache.layers[place] = _PreallocatedLayer(layer, room)
    return cache


def keep_rows(cache: Cache, rows: list[int], alike: int = 0) -> None:
    """Keep these rows of a cache, in this order; a row may be named several times.

    A row shares its first `alike` tokens with the one whose place it takes, so they can stay.
    """
    if set(map(type, _layers(cache))) != {_PreallocatedLayer}:
        return cache.reorder_cache(torch.LongTensor(rows))
    for layer in _layers(cache):
        layer.reorder_cache(torch.LongTensor(rows), alike)


def _layers(cache: Cache) -> list[Any]:
    return getattr(cache, "layers", [])  # an encoder-decoder's cache is a pair of caches
