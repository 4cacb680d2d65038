"""Tongue twisters and uniform text complexity. Each function is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from twistlib.errors import InputError

if TYPE_CHECKING:
    from twistlib.complexity import features, uctg
    from twistlib.decoding import extend, generate, rewrite
    from twistlib.metrics import score

__all__ = ["InputError", "extend", "features", "generate", "rewrite", "score", "uctg"]

_PACKAGES = {
    "features": "complexity",
    "uctg": "complexity",
    "extend": "decoding",
    "generate": "decoding",
    "rewrite": "decoding",
    "score": "metrics",
}


def __getattr__(name: str) -> Any:
    if name not in _PACKAGES:
        raise AttributeError(f"module 'twistlib' has no attribute {name!r}")
    return getattr(import_module(f"twistlib.{_PACKAGES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
