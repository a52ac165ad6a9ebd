"""onnx2tf through TensorFlow. Arguments: WORK/NAME, calibration pixels, output file."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import onnx2tf

stem, pixels, out = map(Path, sys.argv[1:])
card, model = json.loads(stem.with_suffix(".json").read_text()), onnx.load(f"{stem}.onnx")
onnx.save(model, "model.onnx")  # It overwrites its input.
# It would otherwise download these, to check its own work with.
np.save("calibration_image_sample_data_20x128x128x3_float32.npy", np.load(pixels)[:20, :128, :128])
mean, std = (np.array([[[card[key]]]], np.float32) for key in ("mean", "std"))
onnx2tf.convert(
    "model.onnx",
    output_folder_path="out",
    tflite_backend="tf_converter",
    output_integer_quantized_tflite=True,
    custom_input_op_name_np_data_path=[[model.graph.input[0].name, str(pixels), mean, std]],
)
shutil.copy("out/model_full_integer_quant.tflite", out)
