"""Token-by-token decoding of many prompts at once, for any causal model."""

from collections.abc import Callable
from inspect import signature
from os.path import commonprefix
from typing import Any

import torch
from transformers import Cache

from twistlib.decoding.cache import keep_rows, with_room
from twistlib.kernels import decoding_kernels
from twistlib.models import inference
from twistlib.progress import progress

# Given the logits, the numbers of their prompts and what each has written: a token each, or -1.
Chooser = Callable[[torch.Tensor, list[int], list[list[int]]], list[int]]
STOP = -1
# Given the numbers of the prompts and what each has written: the one whose text each is to take.
Resampler = Callable[[list[int], list[list[int]]], list[int]]

_MOST_ROOM = 256  # tokens that the cache is given space for at a time


def decode(
    model: Any,
    prompts: list[list[int]],
    choose: Chooser,
    max_tokens: int,
    batch_size: int,
    resample: Resampler | None = None,
) -> list[list[int]]:
    """The tokens that `choose` adds to each prompt.

    After each step, `resample` may hand a row the text of another row with the same prompt.
    """
    written: list[list[int]] = [[] for _ in prompts]
    by_length = sorted(range(len(prompts)), key=lambda row: len(prompts[row]))

    def step(reader: _Reader, rows: list[int], length: int) -> list[int]:
        """Nothing is padded: a row with a longer prompt still reads it while the others write."""
        logits = reader.read([(prompts[row] + written[row])[:length] for row in rows])
        places = [place for place, row in enumerate(rows) if len(prompts[row]) <= length]
        if ready := [rows[place] for place in places]:
            logits = logits if len(ready) == len(rows) else logits[places]
            tokens = choose(logits, ready, [written[row] for row in ready])
            for row, token in zip(ready, tokens, strict=True):
                written[row] += [] if token == STOP else [token]
        sources = resample(rows, [written[row] for row in rows]) if resample else rows
        for row, text in zip(rows, [written[source][:] for source in sources], strict=True):
            written[row] = text
        going = _fill_gaps(
            [len(prompts[r] + written[r]) > length and len(written[r]) < max_tokens for r in rows]
        )
        if going and (kept := [sources[place] for place in going]) != rows:
            reader.keep([rows.index(source) for source in kept])
        return [rows[place] for place in going]

    at_once = min(len(prompts), batch_size)
    with inference(model, decoding_kernels(model, at_once, len(prompts) * max_tokens)):
        for start in progress(range(0, len(prompts), batch_size), "decoding"):
            rows, reader = by_length[start : start + batch_size], _Reader(model, max_tokens)
            length = len(prompts[rows[0]])
            _read_shared(reader, [tuple(prompts[row][: length - 1]) for row in rows])
            while rows := step(reader, rows, length):
                length += 1
    return written


def _fill_gaps(going: list[bool]) -> list[int]:
    """The places that go on, with the last ones moved into the gaps, so that few rows move."""
    places = [place for place, goes in enumerate(going) if goes]
    return [place if going[place] else places.pop() for place in range(len(places))]


def _read_shared(reader: "_Reader", openings: list[tuple[int, ...]]) -> None:
    """Read once what all the rows begin with, and then once each opening that several have."""
    distinct = list(dict.fromkeys(openings))
    shared = commonprefix(distinct)  # type: ignore[type-var]
    if shared and len(distinct) > 1:
        reader.read([list(shared)])
        reader.keep([0] * len(distinct))
    if openings[0] and len(distinct) < len(openings):
        reader.read(list(map(list, distinct)))
        reader.keep([distinct.index(opening) for opening in openings])


class _Reader:
    """A model that remembers what it has read. One with no key-value cache reads it all again."""

    def __init__(self, model: Any, room: int) -> None:
        self.model, self.room, self.length = model, min(room, _MOST_ROOM), 0
        self.cache: Cache | None = None
        self.texts: list[list[int]] = []  # what the cache holds
        last_only = "logits_to_keep" in signature(model.forward).parameters
        self.options = {"logits_to_keep": 1} if last_only else {}

    def read(self, texts: list[list[int]]) -> torch.Tensor:
        """The logits that follow equally long texts, which go on from those read before."""
        ids = torch.tensor([text[self.length :] for text in texts], device=self.model.device)
        past = {} if self.cache is None else {"past_key_values": self.cache}
        output = self.model(input_ids=ids, use_cache=True, **past, **self.options)
        if isinstance(cache := output.get("past_key_values"), Cache):
            self.cache, self.length = with_room(cache, self.room), len(texts[0])
            self.texts = texts
        return output.logits[:, -1].float()

    def keep(self, places: list[int]) -> None:
        """Go on with these rows only; a row may be named several times."""
        if self.cache is not None:
            kept = [self.texts[place] for place in places]
            moves = (pair for pair in zip(self.texts, kept, strict=False) if pair[0] is not pair[1])
            alike = min((len(commonprefix(pair)) for pair in moves), default=0)  # type: ignore[type-var]
            keep_rows(self.cache, places, alike)
            self.texts = kept
