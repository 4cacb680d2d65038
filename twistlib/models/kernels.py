"""Faster ways to compute a model's layers, for inference on a CPU."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from transformers.activations import NewGELUActivation

_MIN_ROWS = 8  # smaller products wait on memory, whichever library does them
_MIN_PACKED_ROWS, _MIN_PACKED_TOKENS = 16, 3_000  # with less, packing costs more than it saves
_MAX_PACKED_BYTES = 2e9


class _OneDnnProducts(TorchFunctionMode):
    """Hand float32 linear layers to oneDNN. PyTorch's default, MKL, is half as fast on AMD.

    Either library lays a weight out anew for each product. With `pack`, that is done once.
    """

    def __init__(self, pack: bool) -> None:
        super().__init__()
        self.packed = cache(_pack) if pack else None

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: Any = None
    ) -> Any:
        if func is torch.nn.functional.linear and not kwargs and _worthwhile(args[0]):
            return self._linear(*args)
        if func is torch.addmm and not kwargs and args[0].dim() == 1 and _worthwhile(args[1]):
            return self._linear(args[1], args[2], args[0], flip=True)  # GPT-2's form
        return func(*args, **kwargs or {})

    def _linear(self, inputs: Any, weight: Any, bias: Any = None, flip: bool = False) -> Any:
        if self.packed and type(weight) is torch.nn.Parameter:
            weight = self.packed(weight, flip)
        elif flip:
            weight = weight.T
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def _worthwhile(inputs: torch.Tensor) -> bool:
    return inputs.is_cpu and inputs.dtype == torch.float32 and inputs[..., 0].numel() >= _MIN_ROWS


def _pack(weight: torch.Tensor, flip: bool) -> torch.Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight.T if flip else weight, 128)


def fast_products(device: torch.device, pack: bool = False) -> AbstractContextManager[Any]:
    """Within this context, float32 inference on an x86 CPU uses oneDNN. No model is changed.

    With `pack`, a second copy of each weight is kept until the context ends.
    """
    x86 = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
    return _OneDnnProducts(pack) if x86 and device.type == "cpu" else nullcontext()


def fuse_activations(model: torch.nn.Module) -> dict[str, torch.nn.Module]:
    """GPT-2 and Flan-T5 spell out GELU's formula in eight operations. PyTorch has it as one.

    Returns the modules that were replaced, by name.
    """
    replaced = {name: m for name, m in model.named_modules() if isinstance(m, NewGELUActivation)}
    for name in replaced:
        model.set_submodule(name, torch.nn.GELU(approximate="tanh"))
    return replaced  # type: ignore[return-value]


@contextmanager
def decoding_kernels(model: Any, rows: int, tokens: int) -> Iterator[None]:
    """What pays for writing so many tokens in all, `rows` at a time. The model is left as found."""
    enough = rows >= _MIN_PACKED_ROWS and tokens >= _MIN_PACKED_TOKENS
    small = sum(weight.nbytes for weight in model.parameters()) <= _MAX_PACKED_BYTES
    replaced = fuse_activations(model)
    try:
        with fast_products(model.device, pack=enough and small):
            yield
    finally:
        for name, module in replaced.items():
            model.set_submodule(name, module)
