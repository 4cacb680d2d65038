"""Decoding a topic with no constraint on its words."""

from collections.abc import Callable

import pandas as pd
import torch
from torch import Tensor

from twistlib.decoding.answers import answer_tokens, likeliest
from twistlib.decoding.topics import PAPER_PROMPT, encode_prompts
from twistlib.errors import InputError, check_at_least
from twistlib.models import ModelSource, decoded, load
from twistlib.models.token_loop import decode
from twistlib.models.tuned import trained_task
from twistlib.text import seed_for

NO_REPEAT = 3


def free(
    topics: list[str],
    model: ModelSource = "openai-community/gpt2",
    n: int = 1,
    seed: int = 0,
    prompt: str = PAPER_PROMPT,
    temperature: float = 0.0,
    batch_size: int = 128,
    max_tokens: int = 100,
    no_repeat: int | None = None,
) -> pd.DataFrame:
    """Write the model's own continuation of each topic's prompt, with no constraint on its words.

    Args:
        topics: The topics. `model`, `n` and `seed` are as in `generate`.
        prompt: Any text with `{topic}` in it. The default is the paper's.
        temperature: Above 0, sample. At 0, the first of `n` texts is greedy.
        batch_size: Topics that are decoded together.
        max_tokens: The most tokens to write.
        no_repeat: Forbid any run of this many tokens to come twice; 0 is off. By default it is 3
            for the greedy text of a fine-tuned model, which tends to loop, and otherwise 0.

    Returns:
        `n` rows a topic, with `topic`, `text`, `sounds` (always empty) and `stop`, which is
        "end of text" or "max_tokens".

    Example:
        >>> table = generate("the seaside", method="free", max_tokens=20)
    """
    greedy = (n, temperature, prompt) == (1, 0, PAPER_PROMPT)
    if no_repeat is None:
        no_repeat = NO_REPEAT if greedy and trained_task(model) else 0
    check_at_least(1, batch_size=batch_size, max_tokens=max_tokens)
    perturb = sampler(topics, n, seed, temperature)
    lm = load(model)
    topics = [topic for topic in topics for _ in range(n)]

    def choose(logits: Tensor, rows: list[int], written: list[list[int]]) -> list[int]:
        return likeliest(perturb(logits, rows), lm)

    if not (no_repeat or lm.model.config.is_encoder_decoder):
        prompts = encode_prompts(lm, prompt, topics, max_tokens)
        written = decode(lm.model, prompts, choose, max_tokens, batch_size)
    elif prompt == PAPER_PROMPT:
        written = answer_tokens(
            lm, "topic", topics, max_tokens, no_repeat=no_repeat, perturb=perturb
        )
    else:
        raise InputError("a prompt of your own goes with neither an encoder-decoder nor no_repeat")
    return pd.DataFrame(
        {
            "topic": topics,
            "text": decoded(lm.tokenizer, written),
            "sounds": "",
            "stop": ["max_tokens" if len(row) == max_tokens else "end of text" for row in written],
        }
    )


def sampler(
    topics: list[str], n: int, seed: int, temperature: float
) -> Callable[[Tensor, list[int]], Tensor]:
    """A function that adds Gumbel noise to logits, so that the highest is a sample from them.

    Each row has a generator of its own. At temperature 0 a topic's first text is greedy, and its
    others, which would be the same, are sampled at temperature 1.
    """
    if not 0 <= temperature < torch.inf:
        raise InputError(f"temperature must be 0 or more, not {temperature}")
    generators = {
        place * n + variant: torch.Generator().manual_seed(seed_for(topic, seed, variant))
        for place, topic in enumerate(topics)
        for variant in range(0 if temperature else 1, n)
    }

    def perturb(logits: Tensor, rows: list[int]) -> Tensor:
        if not generators:
            return logits
        noise = torch.zeros(logits.shape)
        for place, row in enumerate(rows):
            if row in generators:
                noise[place].uniform_(generator=generators[row]).log_().neg_().log_()
        return logits - (temperature or 1) * noise.to(logits.device)

    return perturb
