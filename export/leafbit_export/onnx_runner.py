"""Runs an ONNX model in ONNX Runtime, as the reference that exported files are held to."""

from collections.abc import Callable

import numpy as np
import onnxruntime

from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.litert import Probabilities
from leafbit.photos import Pixels


def predictor(model: bytes, card: Card, threads: int) -> Callable[[Pixels], Probabilities]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    # Its int8 kernels can overflow on AVX2, so it computes Q/DQ graphs as they are written.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    options.add_session_config_entry("session.force_spinning_stop", "1")  # LiteRT runs in between.
    try:
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors share no base class.
        raise LeafbitError(f"ONNX Runtime cannot load the model: {error}") from error
    name = session.get_inputs()[0].name
    mean, std = (np.array(v, np.float32)[:, None, None] for v in (card.mean, card.std))
    gain, shift = 1 / (255 * std), -mean / std

    def predict(pixels: Pixels) -> Probabilities:
        image = np.ascontiguousarray(pixels.transpose(2, 0, 1)) * gain + shift
        result: Probabilities = session.run(None, {name: image[None]})[0].ravel()
        return result

    return predict
