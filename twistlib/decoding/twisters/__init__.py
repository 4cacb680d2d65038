"""Twisters by a beam search over whole words."""
