"""PACD for many topics at once: the same words as the listing, far sooner."""

from functools import cache, partial
from typing import Any

import pandas as pd
import torch
from torch import Tensor

from twistlib.decoding.free import sampler
from twistlib.decoding.pacd.masks import masks_for
from twistlib.decoding.pacd.rules import Rules, topic_sounds
from twistlib.decoding.topics import PAPER_PROMPT, encode_prompts
from twistlib.errors import check_at_least
from twistlib.models import ModelSource, load
from twistlib.models.token_loop import STOP, decode
from twistlib.models.tokens import token_words


def pacd(
    topics: list[str],
    model: ModelSource = "openai-community/gpt2",
    sounds: tuple[str, str] | None = None,
    n: int = 1,
    seed: int = 0,
    prompt: str = PAPER_PROMPT,
    temperature: float = 0.0,
    batch_size: int = 128,
    **parameters: Any,
) -> pd.DataFrame:
    """Write twisters by Algorithm 1, many at once. `generate(method="pacd")` calls this.

    Args:
        topics: The topics.
        model: A causal model: a hub name, a folder or a loaded one.
        sounds: Two ARPABET sounds. By default, the topic's first sound and its nearest neighbour.
        n: Twisters for each topic. At a temperature of 0, only the first is greedy.
        seed: Chooses the samples, and the sounds of a topic that begins with a vowel.
        prompt: Any text with `{topic}` in it. The default is the paper's.
        temperature: Above 0, sample among the allowed words.
        batch_size: Twisters that are decoded together.
        **parameters: Any of the parameters of `Rules`.

    Returns:
        `n` rows a topic, with `topic`, `text`, `sounds` and `stop`, which says why the text
        ended: "max_length" or "no word allowed".

    Example:
        >>> pacd(["rural brewery"], sounds=("B", "P"), max_length=5).text[0]
        'But before you do begin'
    """
    rules = Rules(**parameters)
    check_at_least(1, batch_size=batch_size)
    perturb = sampler(topics, n, seed, temperature)
    lm = load(model)
    topics = [topic for topic in topics for _ in range(n)]
    pairs = [sounds or topic_sounds(topic, seed) for topic in topics]
    masks_of_size = cache(partial(masks_for, lm.tokenizer, rules))  # only the logits tell the size

    def choose(logits: Tensor, rows: list[int], written: list[list[int]]) -> list[int]:
        masks = masks_of_size(logits.shape[1], logits.device)
        tokens, allowed = masks.candidates(logits, written, [pairs[row] for row in rows])
        return _best_within(logits, tokens, allowed, perturb(logits, rows), rules.top_k)

    prompts = encode_prompts(lm, prompt, topics, rules.max_length)
    written = decode(lm.model, prompts, choose, rules.max_length, batch_size)
    spelling = token_words(lm.tokenizer)
    return pd.DataFrame(
        {
            "topic": topics,
            "text": [" ".join(spelling[token] for token in row) for row in written],
            "sounds": [" ".join(pair) for pair in pairs],
            "stop": [
                "max_length" if len(row) == rules.max_length else "no word allowed"
                for row in written
            ],
        }
    )


def _best_within(
    logits: Tensor, tokens: Tensor, allowed: Tensor, scores: Tensor, top_k: int
) -> list[int]:
    """Each row's allowed token of the highest score, among the `top_k` of the highest logits."""
    if scores is not logits:  # sampling: noise could lift a token from below the top_k
        lowest = logits.topk(min(top_k, logits.shape[1])).values[:, -1:]
        allowed &= logits.gather(1, tokens) >= lowest
    best, places = scores.gather(1, tokens).where(allowed, -torch.inf).max(1, keepdim=True)
    chosen = tokens.gather(1, places)
    # Counting the tokens above one is far cheaper than finding the top_k. It overwrites the logits.
    above = logits.gt_(logits.gather(1, chosen)).sum(1)
    return chosen[:, 0].where(best[:, 0].isfinite() & (above < top_k), STOP).tolist()
