"""The everyday topics and sentences that several chapters write twisters for."""

from twistlib.datasets import PROJECT_DATA
from twistlib.errors import InputError


def everyday(kind: str, count: int) -> list[str]:
    """The first `count` of our model-written "topics" or "sentences"."""
    lines = (PROJECT_DATA / "prompts" / f"{kind}.txt").read_text("utf-8").splitlines()
    if not 0 < count <= len(lines):
        raise InputError(f"there are {len(lines)} everyday {kind}; cannot take {count}")
    return lines[:count]
