"""litert-torch, then litert-quantizer. Arguments: WORK/NAME, calibration pixels, output file."""

import json
import sys
from pathlib import Path

import litert_torch
import numpy as np
import timm
import torch
from ai_edge_quantizer import quantizer, recipe
from safetensors.torch import load_file

stem, pixels, out = map(Path, sys.argv[1:])
card = json.loads(stem.with_suffix(".json").read_text())
images = ((np.load(pixels) - card["mean"]) / card["std"]).astype(np.float32)
network = timm.create_model(stem.name, num_classes=len(card["labels"])).eval()
network.load_state_dict(load_file(stem.with_suffix(".safetensors")))
nhwc = litert_torch.to_channel_last_io(network, args=[0]).eval()
litert_torch.convert(nhwc, (torch.tensor(images[:1]),)).export(f"{out}.float")
job = quantizer.Quantizer(f"{out}.float", recipe.static_wi8_ai8())
ranges = job.calibrate({"serving_default": [{"args_0": x[None]} for x in images]}, num_threads=1)
job.quantize(ranges).export_model(out)
