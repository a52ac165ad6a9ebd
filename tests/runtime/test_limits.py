"""Input past each stated limit, under a cap on memory and on processor time."""

import os
import resource
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import onnx
import pytest

import made
from leafbit_export.source import MAX_BYTES, MAX_NODES

MEMORY, SECONDS = 700 * 2**20, 30  # Each input would take gigabytes. The seconds only end a hang.


def refused(*command, saying):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    words = [sys.executable, "-m", "leafbit", *map(str, command)]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # NumPy reserves memory for each.
    done = subprocess.run(words, capture_output=True, text=True, preexec_fn=cap, env=one_thread)
    made.refused(made.Ran(done.returncode, done.stdout, done.stderr), saying)


def test_a_photo_of_900_megapixels(tmp_path):
    def chunk(content):
        return struct.pack(f">I{len(content)}sI", len(content) - 4, content, zlib.crc32(content))

    header = b"IHDR" + struct.pack(">2I5B", 30_000, 30_000, 1, 0, 0, 0, 0)
    rows = b"IDAT" + zlib.compress(bytes(30_000 * 3751), 1)
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(rows))
    refused("predict", "leaf-binary", tmp_path / "a.png", saying="200 megapixels")


def test_an_archive_that_expands_too_far(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/zeros.bmp", bytes(2**27))
    refused("data", "check", tmp_path / "a.zip", saying="limit")


def export(tmp_path, nodes, saying, side=32, weights=()):
    value = onnx.helper.make_tensor_value_info
    ends = [value("0", 1, [1, 3, side, side])], [value(nodes[-1].output[0], 1, [1, 3])]
    graph = onnx.helper.make_graph(nodes, "graph", *ends, weights)
    onnx.save(onnx.helper.make_model(graph), tmp_path / "a.onnx")
    (tmp_path / "labels.txt").write_text("a\nb\nc")
    options = "--labels", tmp_path / "labels.txt", *made.DESCRIPTION, "--precision", "fp32"
    refused("export", tmp_path / "a.onnx", *options, "--out", tmp_path, saying=saying)


def relus(count):
    return [onnx.helper.make_node("Relu", [str(i)], [str(i + 1)]) for i in range(count)]


def test_a_graph_of_too_many_nodes(tmp_path):
    export(tmp_path, relus(MAX_NODES + 1), "20000 nodes")


def test_a_graph_with_too_large_an_input(tmp_path):
    export(tmp_path, relus(1), "2048 pixels", side=50_000)


def test_a_graph_whose_weights_are_too_large(tmp_path):
    weights = onnx.TensorProto(name="w", data_type=1, dims=[2**30], data_location=1)
    weights.external_data.add(key="location", value="weights")
    with (tmp_path / "weights").open("wb") as file:
        file.truncate(2**32)
    export(tmp_path, relus(1), "1 GiB", weights=[weights])


def test_a_graph_with_too_large_a_layer(tmp_path):
    weights = onnx.numpy_helper.from_array(np.ones((4096, 3, 1, 1), np.float32), "w")
    wide = onnx.helper.make_node("Conv", ["0", "w"], ["1"])
    export(tmp_path, [wide], "million values", side=2048, weights=[weights])


@pytest.mark.parametrize(("name", "saying"), [("a.onnx", "1 GiB"), ("a.tflite", "2 GiB")])
def test_a_file_that_is_too_large(tmp_path, photos, name, saying):
    with (tmp_path / name).open("wb") as file:
        file.write(b"....TFL3")
        file.truncate(4 * MAX_BYTES)
    refused("eval", tmp_path / name, "--data", photos, saying=saying)
