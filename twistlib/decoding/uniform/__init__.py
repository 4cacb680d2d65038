"""Continuations that keep their prompt's complexity."""
