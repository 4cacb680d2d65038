"""Cheaper ways to compute the same layers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.overrides import TorchFunctionMode


def computes_in_bf16() -> bool:
    """Whether the GPU, or else the CPU, has bfloat16 instructions. Emulating them is slow."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@contextmanager
def cpu_kernels() -> Iterator[None]:
    """Use fast dropout, and plain attention, since the CPU's flash kernel is slow backwards."""
    with _FastDropout(), sdpa_kernel(SDPBackend.MATH):
        yield


class _FastDropout(TorchFunctionMode):
    """Dropout that draws 16 random bits a value, and in bulk."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        is_dropout = func is torch.nn.functional.dropout
        if is_dropout and kwargs["training"] and 0 < kwargs["p"] < 1:
            return _dropout(args[0], kwargs["p"])
        return func(*args, **kwargs or {})


def _dropout(values: torch.Tensor, rate: float) -> torch.Tensor:
    seed = int(torch.randint(2**62, ()))  # from PyTorch's generator, which a checkpoint saves
    draws = values.numel() // 4 + 1  # a draw has 64 bits, enough for four values
    bits = np.random.SFC64(seed).random_raw(draws).view(np.uint16)
    kept = torch.from_numpy(bits[: values.numel()] >= int(rate * 2**16)).view(torch.uint8)
    return values * kept.view(values.shape).to(values.dtype) * (1 / (1 - rate))
