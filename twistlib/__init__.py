"""Tongue twisters and uniform text complexity. Each function is imported on first use."""

from twistlib.errors import InputError
lazy from twistlib.complexity import features, uctg
lazy from twistlib.decoding import extend, generate, rewrite
lazy from twistlib.metrics import score

__all__ = ["InputError", "extend", "features", "generate", "rewrite", "score", "uctg"]
