"""A run's checkpoint: one safetensors file, with its description as JSON in the header."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from leafbit.atomic import write_files
from leafbit.card import Card
from leafbit.data.overlap import whole_sketch
from leafbit.errors import LeafbitError, check_format
from leafbit_train.conversion import convert
from leafbit_train.grids import Grids, set_grids
from leafbit_train.layers import fixed
from leafbit_train.networks import NETWORKS, build_network
from leafbit_train.quantizers import Int8
from leafbit_train.recipe import Recipe

FORMAT = 5


@dataclass(frozen=True)
class Epoch:
    loss: float
    train_top1: float
    val_top1: list[float]  # by source
    seconds: float


@dataclass(frozen=True)
class Checkpoint:
    card: Card
    recipe: Recipe
    history: list[Epoch]
    weights: dict[str, Tensor]
    optimizer: dict[int, dict[str, Tensor | float]]  # Empty once the run has finished.
    grids: Grids = ()  # Empty until a converted network rounds its activations.
    temperature: float = 1.0
    trained_on: str = ""  # A listing of its photos and its parents', by `overlap.py`.
    pools_round_down: bool = False  # Those of leafbit's own networks did, up to format 3.
    mean: dict[str, Tensor] = field(default_factory=dict)  # of the averaged epochs so far

    def network(self) -> nn.Module:
        plain = build_network(self.recipe.model, len(self.card.labels))
        for module in plain.modules() if self.pools_round_down else ():
            if isinstance(module, nn.MaxPool2d):
                module.ceil_mode = False
        network = convert(plain, self.recipe.layers, self.recipe.size)
        try:
            network.load_state_dict(self.weights)
        except RuntimeError as error:
            raise LeafbitError(f"The checkpoint does not fit {self.recipe.model}.") from error
        if self.grids:
            set_grids(network, self.grids)
        return network

    @cached_property
    def is_float(self) -> bool:
        return not any(isinstance(module, Int8) for module in self.network().modules())

    def shipped(self) -> nn.Module:
        """From normalized photos to probabilities, computed as in the exported file."""
        return fixed(self.network(), self.temperature)


def save_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    tensors = {f"weights/{name}": tensor for name, tensor in checkpoint.weights.items()}
    tensors |= {f"mean/{name}": tensor for name, tensor in checkpoint.mean.items()}
    for index, state in checkpoint.optimizer.items():
        for name, value in state.items():
            kind = None if isinstance(value, Tensor) else torch.float64
            tensors[f"optimizer/{index}/{name}"] = torch.as_tensor(value, dtype=kind)
    description = {
        "format": FORMAT,
        "card": json.loads(checkpoint.card.to_json()),
        "recipe": asdict(checkpoint.recipe),
        "history": [asdict(epoch) for epoch in checkpoint.history],
        "grids": checkpoint.grids,
        "temperature": checkpoint.temperature,
        "trained_on": checkpoint.trained_on,
        "pools_round_down": checkpoint.pools_round_down,
    }
    tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    write_files({path: safetensors.torch.save(tensors, {"leafbit": json.dumps(description)})})


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        with safetensors.safe_open(path, "pt") as file:
            description = json.loads(file.metadata()["leafbit"])
        check_format(str(path), description["format"], FORMAT)
        card = Card.from_json(json.dumps(description["card"]))
        recipe = Recipe(**description["recipe"])
        checkpoint = Checkpoint(
            card,
            recipe,
            [Epoch(**epoch) for epoch in description["history"]],
            weights={},
            optimizer={},
            grids=description["grids"],
            temperature=description["temperature"],
            trained_on=description.get("trained_on", whole_sketch(card)),
            pools_round_down=description.get("pools_round_down", recipe.model in NETWORKS),
        )
        for key, tensor in safetensors.torch.load(path.read_bytes()).items():
            match key.split("/"):
                case ["weights", name]:
                    checkpoint.weights[name] = tensor
                case ["mean", name]:
                    checkpoint.mean[name] = tensor
                case ["optimizer", index, name]:
                    value = tensor.item() if name == "unit" else tensor
                    checkpoint.optimizer.setdefault(int(index), {})[name] = value
    except (safetensors.SafetensorError, ValueError, TypeError, KeyError) as error:
        raise LeafbitError(f"{path} is damaged or is no leafbit checkpoint ({error}).") from error
    return checkpoint
