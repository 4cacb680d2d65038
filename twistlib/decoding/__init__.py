"""Decoding: twisters by PACD, beam search and rewriting, and continuations of even complexity."""

from twistlib.decoding.extending import extend
from twistlib.decoding.generating import generate
from twistlib.decoding.masks import PACD
from twistlib.decoding.rewriting import rewrite
from twistlib.decoding.rules import Rules
from twistlib.decoding.scoring import Weights

__all__ = ["PACD", "Rules", "Weights", "extend", "generate", "rewrite"]
