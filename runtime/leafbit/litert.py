"""Runs a `.tflite` in LiteRT, with the delegate when the file has binary convolutions."""

import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter, load_delegate
from numpy.typing import NDArray

from leafbit.errors import LeafbitError, choose
from leafbit.resources import delegate_path

type Probabilities = NDArray[np.float32]

# A runtime without the delegate quotes this name, so the name gives the remedy.
BINARY_OP = "LeafbitBinaryConv_LoadLeafbitDelegateOrUseInt8File"

_STDERR = threading.Lock()


def kernels() -> list[str]:
    """The XNOR kernels that this CPU can run, fastest first."""
    library = ctypes.CDLL(str(delegate_path()))
    library.leafbit_kernel.restype = ctypes.c_char_p
    names: list[str] = []
    while name := library.leafbit_kernel(len(names)):
        names.append(name.decode())
    return names


class LiteModel:
    """A model with one input and one output. Threads that share it take turns."""

    def __init__(self, content: bytes, threads: int = 1, kernel: str | None = None) -> None:
        self.kernel = None
        if BINARY_OP.encode() in content:
            available = {name: name for name in kernels()}
            self.kernel = choose("kernel", kernel or next(iter(available)), available)
        options = {"kernel": self.kernel}
        delegates = [load_delegate(str(delegate_path()), options)] if self.kernel else []
        try:
            with _without_banner():
                self.interpreter = Interpreter(
                    model_content=content, experimental_delegates=delegates, num_threads=threads
                )
                self.interpreter.allocate_tensors()
        except (ValueError, RuntimeError) as error:
            raise LeafbitError(f"LiteRT cannot load the model: {error}") from error
        source, result = self.interpreter.get_input_details(), self.interpreter.get_output_details()
        self.input_shape, self.output_shape = tuple(source[0]["shape"]), tuple(result[0]["shape"])
        self._input, self._output = source[0]["index"], result[0]["index"]
        self._lock = threading.Lock()

    def __call__(self, pixels: NDArray[Any]) -> Probabilities:
        """The output for one input, both without the batch axis."""
        with self._lock:
            self.interpreter.set_tensor(self._input, pixels[None])
            self.interpreter.invoke()
            result: Probabilities = self.interpreter.get_tensor(self._output)[0]
        return result

    def nodes(self) -> list[str]:
        """What runs, in order: builtin op names, and DELEGATE for each delegated partition."""
        ops = self.interpreter._get_ops_details()
        makers = {tensor: op for op in ops for tensor in op["outputs"]}  # Delegates come last.
        reached, pending = {}, [self._output]
        while pending:
            op = makers.get(pending.pop())
            if op and op["index"] not in reached:
                reached[op["index"]] = op
                pending.extend(op["inputs"])
        return [op["op_name"] for op in sorted(reached.values(), key=lambda op: max(op["outputs"]))]


@contextmanager
def _without_banner() -> Iterator[None]:
    """LiteRT announces XNNPACK on stderr and has no switch for it. Its errors are raised."""
    with _STDERR, open(os.devnull, "wb") as sink:
        stderr = os.dup(2)
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
