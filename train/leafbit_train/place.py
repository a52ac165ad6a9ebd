"""Where training runs: the device, and under `torchrun` the other processes."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import distributed, nn
from torch.overrides import TorchFunctionMode


@dataclass(frozen=True)
class Place:
    device: torch.device
    rank: int = 0
    processes: int = 1

    @contextmanager
    def mixed_precision(self) -> Iterator[None]:
        """bfloat16 needs no loss scaling, but pays only where the hardware computes in it."""
        kind = self.device.type
        if kind == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
            with torch.autocast(kind, torch.bfloat16):
                yield
        elif kind == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16"):
            with torch.autocast(kind, torch.bfloat16), _FloatDepthwise():
                yield
        else:
            yield

    def hold(self, network: nn.Module) -> nn.Module:
        return network.to(self.device).to(memory_format=torch.channels_last)

    def shared(self, network: nn.Module) -> nn.Module:
        """`network`, with its gradients averaged over the processes."""
        return nn.parallel.DistributedDataParallel(network) if self.processes > 1 else network

    def gather[T](self, value: T) -> list[T]:
        """Each process's `value`, in order."""
        values: list[Any] = [value] * self.processes
        if self.processes > 1:
            distributed.all_gather_object(values, value)
        return values

    def agree(self, network: nn.Module) -> None:
        """Gives every process the batch statistics of the first."""
        for buffer in network.buffers() if self.processes > 1 else ():
            distributed.broadcast(buffer, 0)


class _FloatDepthwise(TorchFunctionMode):
    """oneDNN finds the gradient of most depthwise weights many times slower in bfloat16."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is not torch.conv2d or args[1].shape[1] > 1:
            return func(*args, **kwargs or {})
        with torch.autocast("cpu", enabled=False):
            return func(args[0].float(), *args[1:], **kwargs or {}).bfloat16()


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, and each step would then fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, -1)
        mallopt(mmap_max, 0)


@contextmanager
def joined() -> Iterator[Place]:
    """The accelerator if there is one, and else the CPU."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    if device.type == "cpu":
        _keep_freed_memory()
    if not distributed.is_torchelastic_launched():
        yield Place(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group(distributed.get_default_backend_for_device(device))
    try:
        yield Place(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
