"""Faster inference on a CPU, with the same weights and the same precision."""

import ctypes
import platform
from functools import partial
from typing import Any

import torch
from torch import Tensor
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def keep_freed_memory() -> None:
    """glibc would hand each step's logits back to the system, and fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, 2**30)


def linear(weight: Tensor, bias: Tensor | None, rows: Tensor) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")  # type: ignore[no-any-return]


def speed_up(network: Any) -> None:
    """Multiplies with oneDNN: torch's default, MKL, has under half its speed on AMD processors."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    applies = network.device.type == "cpu" and next(network.parameters()).dtype == torch.float32
    if not (applies and is_x86 and torch.backends.mkldnn.is_available()):
        return
    for layer in network.modules():
        if type(layer) is Conv1D:  # a linear layer that keeps its weight transposed
            layer.weight.data = layer.weight.data.t().contiguous().t()
            layer.forward = partial(linear, layer.weight.data.t(), layer.bias)  # type: ignore[method-assign]
        elif type(layer) is torch.nn.Linear:
            layer.forward = partial(linear, layer.weight.data, layer.bias)  # type: ignore[method-assign]
        elif type(layer) is NewGELUActivation:  # the same formula, in one pass and not eight
            layer.forward = partial(torch.nn.functional.gelu, approximate="tanh")  # type: ignore[method-assign]
    keep_freed_memory()
