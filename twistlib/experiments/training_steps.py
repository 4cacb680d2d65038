"""Moved to `twistlib.experiments.training`."""

from twistlib.experiments.training import Recipe, training_curve, weights_folder

__all__ = ["Recipe", "training_curve", "weights_folder"]
