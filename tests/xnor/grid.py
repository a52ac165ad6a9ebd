"""Holds a delegate to the NumPy reference. As a script, it runs on another CPU under qemu.

usage: grid.py DELEGATE CASES KERNEL
"""

import sys
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter, load_delegate


def mismatches(delegate, cases, kernel):
    wrong = []
    for model in sorted(Path(cases).glob("*.tflite")):
        loaded = load_delegate(str(delegate), {"kernel": kernel})
        interpreter = Interpreter(str(model), experimental_delegates=[loaded])
        interpreter.allocate_tensors()
        arrays = np.load(model.with_suffix(".npz"))
        for x, expected in zip(arrays["inputs"], arrays["outputs"], strict=True):
            interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x[None])
            interpreter.invoke()
            found = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])[0]
            wrong.append(not np.array_equal(found, expected))
    return sum(wrong), len(wrong)


if __name__ == "__main__":
    print(*mismatches(*sys.argv[1:]))
