"""Phoneme-aware constrained decoding (PACD), Algorithm 1 of Train & Constrain."""
