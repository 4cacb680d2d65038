"""Token-by-token decoding of many prompts at once, for any causal model or encoder-decoder."""

from collections.abc import Callable
from typing import Any

import torch

from twistlib.models import inference
from twistlib.models.kernels import decoding_kernels
from twistlib.models.readers import DecoderReader, Reader
from twistlib.progress import progress
from twistlib.text import shared_length

# Given the logits, the numbers of their prompts and what each has written: a token each, or -1.
Chooser = Callable[[torch.Tensor, list[int], list[list[int]]], list[int]]
STOP = -1
# Given the numbers of the prompts and what each has written: the one whose text each is to take.
Resampler = Callable[[list[int], list[list[int]]], list[int]]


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
    seq2seq = model.config.is_encoder_decoder
    starts = [[model.config.decoder_start_token_id]] * len(prompts) if seq2seq else prompts

    def step(reader: Reader, rows: list[int], length: int) -> list[int]:
        """Nothing is padded: a row with a longer prompt still reads it while the others write."""
        logits = reader.read([(starts[row] + written[row])[:length] for row in rows])
        places = [place for place, row in enumerate(rows) if len(starts[row]) <= length]
        if ready := [rows[place] for place in places]:
            logits = logits if len(ready) == len(rows) else logits[places]
            tokens = choose(logits, ready, [written[row] for row in ready])
            for row, token in zip(ready, tokens, strict=True):
                written[row] += [] if token == STOP else [token]
        sources = resample(rows, [written[row] for row in rows]) if resample else rows
        for row, text in zip(rows, [written[source][:] for source in sources], strict=True):
            written[row] = text
        going = _fill_gaps(
            [len(starts[r] + written[r]) > length and len(written[r]) < max_tokens for r in rows]
        )
        if going and (kept := [sources[place] for place in going]) != rows:
            reader.keep([rows.index(source) for source in kept])
        return [rows[place] for place in going]

    at_once = min(len(prompts), batch_size)
    with inference(model, decoding_kernels(model, at_once, len(prompts) * max_tokens)):
        for first in progress(range(0, len(prompts), batch_size), "decoding"):
            rows = by_length[first : first + batch_size]
            length = len(starts[rows[0]])
            if seq2seq:
                reader: Reader = DecoderReader(model, max_tokens, [prompts[row] for row in rows])
            else:
                reader = Reader(model, max_tokens)
                _read_shared(reader, [tuple(prompts[row][: length - 1]) for row in rows])
            while rows := step(reader, rows, length):  # if no row is writing, all read on at once
                length = max(length + 1, min(len(starts[row]) for row in rows))
    return written


def _fill_gaps(going: list[bool]) -> list[int]:
    """The places that go on, with the last ones moved into the gaps, so that few rows move."""
    places = [place for place, goes in enumerate(going) if goes]
    return [place if going[place] else places.pop() for place in range(len(places))]


def _read_shared(reader: Reader, openings: list[tuple[int, ...]]) -> None:
    """Read once what all the rows begin with, and then once each opening that several have."""
    distinct = list(dict.fromkeys(openings))
    shared = distinct[0][: shared_length(distinct)]
    if shared and len(distinct) > 1:
        reader.read([list(shared)])
        reader.keep([0] * len(distinct))
    if openings[0] and len(distinct) < len(openings):
        reader.read(list(map(list, distinct)))
        reader.keep([distinct.index(opening) for opening in openings])
