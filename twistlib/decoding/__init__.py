"""Decoding: twisters by PACD, beam search and rewriting, and continuations of even complexity."""

lazy from twistlib.decoding.generating import generate
lazy from twistlib.decoding.pacd.masks import PACD
lazy from twistlib.decoding.pacd.rules import Rules
lazy from twistlib.decoding.rewriting.rewriting import rewrite
lazy from twistlib.decoding.twisters.scoring import Weights
lazy from twistlib.decoding.uniform.extending import extend

__all__ = ["PACD", "Rules", "Weights", "extend", "generate", "rewrite"]
