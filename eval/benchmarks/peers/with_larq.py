"""Larq Compute Engine's layers. For each line of a shape and seconds, it prints a layer's ms.

A layer's time is the difference between a long and a short chain of them. That leaves out the
interpreter's copies, and also packing, since one layer hands its bits to the next.
"""

import sys
import time
from functools import cache
from statistics import median
from typing import Any

import larq
import larq_compute_engine as engine
import numpy as np
import tensorflow as tf

SHORT, LONG = 2, 6


@cache
def chain(side: int, channels: int, length: int) -> Any:
    signs = {"input_quantizer": "ste_sign", "kernel_quantizer": "ste_sign", "use_bias": False}
    x = image = tf.keras.Input((side, side, channels), batch_size=1)
    for _ in range(length):
        x = larq.layers.QuantConv2D(channels, 3, padding="same", pad_values=1, **signs)(x)
    content = engine.convert_keras_model(tf.keras.Model(image, x))
    return engine.testing.Interpreter(content, num_threads=1, use_indirect_bgemm=True)


def layer_ms(side: int, channels: int, seconds: float) -> float:
    image = np.random.default_rng(0).normal(size=(1, side, side, channels)).astype(np.float32)
    chains, differences = [chain(side, channels, n) for n in (SHORT, LONG)], list[float]()
    end = time.perf_counter() + seconds
    while time.perf_counter() < end or len(differences) < 3:
        stamps = [time.perf_counter()]
        for interpreter in chains:
            interpreter.predict(image)
            stamps.append(time.perf_counter())
        differences.append(float(np.diff(stamps, 2)[0]))
    return 1000 * median(differences) / (LONG - SHORT)


for line in sys.stdin:
    side, channels, seconds = line.split()
    print(layer_ms(int(side), int(channels), float(seconds)), flush=True)
