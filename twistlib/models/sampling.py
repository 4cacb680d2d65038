"""Nucleus sampling (Holtzman et al., 2020), without sorting the vocabulary."""

from collections.abc import Sequence

import numpy as np
import torch

from twistlib.text import seed_for


def generator_for(text: str, *seeds: int) -> np.random.Generator:
    """Random numbers that belong to one text, so that the rest of a batch has no bearing on it."""
    return np.random.default_rng(seed_for(text, *seeds))


def sample_nucleus(
    probabilities: torch.Tensor, top_p: float, generators: Sequence[np.random.Generator]
) -> torch.Tensor:
    """For each row, a draw from the likeliest tokens that together reach `top_p`.

    Tokens race, each at the speed of its probability, and the first one inside the nucleus wins.
    Unlike a draw along the cumulative sum, a race is seldom swayed by rounding, so neither the
    batch nor the device changes the text.
    """
    rows = zip(probabilities.cpu().numpy(), generators, strict=True)
    winners = [_race(row, top_p, generator) for row, generator in rows]
    return torch.tensor(winners, device=probabilities.device)


def _race(probabilities: np.ndarray, top_p: float, generator: np.random.Generator) -> int:
    """One row at a time stays in the processor's cache."""
    speeds = probabilities / (generator.standard_exponential(len(probabilities), "f") + 1e-30)
    while True:
        winner = int(speeds.argmax())
        likelier = probabilities > probabilities[winner]
        outside = (probabilities * likelier).sum() >= top_p
        if not outside:
            return winner
        speeds *= likelier
