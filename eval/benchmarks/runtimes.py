"""An ONNX classifier on one thread, in each runtime and precision that may be its fastest."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ncnn
import numpy as np
import onnxruntime
from onnxruntime import quantization

from leafbit.card import Card
from leafbit.data.dataset import Dataset
from leafbit.data.splits import spread
from leafbit.litert import LiteModel
from leafbit.photos import Pixels, read_photos
from leafbit.programs import call
from leafbit_export.pipeline import export
from leafbit_export.source import Source
from leafbit_export.verification import Gate

CALIBRATION = 200


@dataclass(frozen=True)
class Form:
    answer: Callable[[Pixels], Any]
    repeat: Callable[[], object]  # The last photo again, with as little Python as can be.


def in_litert(content: bytes) -> Form:
    model = LiteModel(content)
    return Form(model, model.interpreter.invoke)


def forms(source: Source, data: Dataset, folder: Path) -> Iterator[tuple[str, Form]]:
    # With no loss too great, export gives its fastest int8 file.
    exported = partial(export, source, folder, data=data, gate=Gate(100, 0))
    int8, *binary = exported()
    if binary:
        yield "LiteRT binary", in_litert(binary[0].content)
        return
    (fp32,) = exported(["fp32"])
    yield "LiteRT fp32", in_litert(fp32.content)
    yield "LiteRT int8", in_litert(int8.content)
    plain, card = folder / f"{source.name}.onnx", source.card
    rounded = _quantized(plain, card, data)
    yield "ONNX Runtime fp32", _in_onnx_runtime(plain, card)
    yield "ONNX Runtime int8", _in_onnx_runtime(rounded, card)
    yield "OpenVINO fp32", _in_openvino(plain, card, "f32")
    yield "OpenVINO bf16", _in_openvino(plain, card, "bf16")
    yield "OpenVINO int8", _in_openvino(rounded, card, "f32")
    call(Path(sys.executable).with_name("pnnx"), plain, "fp16=0")
    yield "ncnn fp32", _in_ncnn(plain, card, bf16=False)
    yield "ncnn bf16", _in_ncnn(plain, card, bf16=True)


def _image(pixels: Pixels, card: Card) -> Any:
    normalized = (pixels / 255 - card.mean) / card.std
    return np.ascontiguousarray(normalized.transpose(2, 0, 1)[None], np.float32)


def _quantized(path: Path, card: Card, data: Dataset) -> Path:
    photos = read_photos((sample.path for sample in spread(data.train)[:CALIBRATION]), card)
    feeds = ({"image": _image(pixels, card)} for pixels in photos)
    reader, result = SimpleNamespace(get_next=partial(next, feeds, None)), path.with_stem("qdq")
    quantization.quantize_static(
        path, result, reader, per_channel=True, activation_type=quantization.QuantType.QUInt8
    )
    return result


def _on_buffer(image: Any, card: Card, run: Callable[[], object], read: Callable[[], Any]) -> Form:
    def answer(pixels: Pixels) -> Any:
        image[...] = _image(pixels, card)
        run()
        return np.array(read()).ravel()

    return Form(answer, run)


def _in_onnx_runtime(path: Path, card: Card) -> Form:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(path, options)
    binding, image = session.io_binding(), np.zeros((1, 3, card.height, card.width), np.float32)
    binding.bind_cpu_input("image", image)
    binding.bind_output("probabilities")
    run = partial(session.run_with_iobinding, binding)
    return _on_buffer(image, card, run, binding.copy_outputs_to_cpu)


def _in_openvino(path: Path, card: Card, precision: str) -> Form:
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # It would report its use.
    import openvino

    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": precision}
    settings |= {"PERFORMANCE_HINT": "LATENCY", "ENABLE_CPU_PINNING": False}
    request = openvino.Core().compile_model(path, "CPU", settings).create_infer_request()
    # The wrapper's own method takes tens of microseconds to sort out its arguments.
    run = partial(openvino._pyopenvino.InferRequest.infer, request, {}, True, False)
    image = request.get_input_tensor().data
    return _on_buffer(image, card, run, lambda: request.get_output_tensor().data)


def _in_ncnn(path: Path, card: Card, bf16: bool) -> Form:
    network, image = ncnn.Net(), np.zeros((3, card.height, card.width), np.float32)
    network.opt.num_threads, network.opt.use_bf16_storage = 1, bf16
    network.opt.use_winograd_convolution = False  # It loses on images this small.
    stem = path.with_name(path.stem.replace("-", "_"))
    network.load_param(f"{stem}.ncnn.param")
    network.load_model(f"{stem}.ncnn.bin")
    shared = ncnn.Mat(image)

    def run() -> Any:
        with network.create_extractor() as extractor:
            extractor.input("in0", shared)
            return extractor.extract("out0")[1]

    return _on_buffer(image, card, run, run)
