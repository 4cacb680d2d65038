"""Prose rewritten as a twister."""
