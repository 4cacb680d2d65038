"""Nucleus sampling (Holtzman et al., 2020), without sorting the vocabulary."""

from collections.abc import Sequence

import numpy as np
import torch


def sample_nucleus(
    probabilities: torch.Tensor, top_p: float, generators: Sequence[np.random.Generator]
) -> torch.Tensor:
    """For each row, a draw from the likeliest tokens that together reach `top_p`.

    Tokens race, each at the speed of its probability, and the first one inside the nucleus wins.
    Unlike a draw along the cumulative sum, a race is seldom swayed by rounding, so neither the
    batch nor the device changes the text.
    """
    times = np.empty(probabilities.shape, np.float32)
    for row, generator in zip(times, generators, strict=True):
        generator.standard_exponential(dtype=np.float32, out=row)
    speeds = probabilities / torch.from_numpy(times).to(probabilities.device).add_(1e-30)
    tokens = speeds.max(1).indices
    rows = torch.arange(len(tokens), device=tokens.device)
    while True:
        likelier = probabilities > probabilities.gather(1, tokens[rows, None])
        outside = probabilities.where(likelier, 0).sum(1) >= top_p
        if not outside.any():
            return tokens
        rows, probabilities = rows[outside], probabilities[outside]
        speeds = speeds[outside].where(likelier[outside], 0)
        tokens[rows] = speeds.max(1).indices
