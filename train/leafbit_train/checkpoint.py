"""A run's checkpoint: one safetensors file, with its description as JSON in the header."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors
import safetensors.torch
from torch import Tensor, nn

from leafbit.atomic import write_files
from leafbit.card import Card
from leafbit.errors import LeafbitError, check_format
from leafbit_train.networks import build_network
from leafbit_train.recipe import Recipe

FORMAT = 1


@dataclass(frozen=True)
class Epoch:
    loss: float
    val_top1: float
    seconds: float


@dataclass(frozen=True)
class Checkpoint:
    card: Card
    recipe: Recipe
    history: list[Epoch]
    weights: dict[str, Tensor]
    optimizer: dict[int, dict[str, Tensor]]  # Empty once the run has finished.

    def network(self) -> nn.Module:
        network = build_network(self.recipe.model, len(self.card.labels))
        network.load_state_dict(self.weights)
        return network


def save_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    tensors = {f"weights/{name}": tensor for name, tensor in checkpoint.weights.items()}
    for index, state in checkpoint.optimizer.items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in state.items()}
    description = {
        "format": FORMAT,
        "card": json.loads(checkpoint.card.to_json()),
        "recipe": asdict(checkpoint.recipe),
        "history": [asdict(epoch) for epoch in checkpoint.history],
    }
    tensors = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    write_files({path: safetensors.torch.save(tensors, {"leafbit": json.dumps(description)})})


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        with safetensors.safe_open(path, "pt") as file:
            description = json.loads(file.metadata()["leafbit"])
        check_format(str(path), description["format"], FORMAT)
        checkpoint = Checkpoint(
            Card.from_json(json.dumps(description["card"])),
            Recipe(**description["recipe"]),
            [Epoch(**epoch) for epoch in description["history"]],
            weights={},
            optimizer={},
        )
        for key, tensor in safetensors.torch.load(path.read_bytes()).items():
            match key.split("/"):
                case ["weights", name]:
                    checkpoint.weights[name] = tensor
                case ["optimizer", index, name]:
                    checkpoint.optimizer.setdefault(int(index), {})[name] = tensor
    except (safetensors.SafetensorError, ValueError, TypeError, KeyError) as error:
        raise LeafbitError(f"{path} is damaged or is no leafbit checkpoint ({error}).") from error
    return checkpoint
